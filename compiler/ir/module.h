#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ir/cases.h"

namespace cambrian::ir {

/// Names are not unique: libraries and the built-in functions of each type may share one.
struct Declaration {
  std::string name;
  Span span;                      ///< Empty for what the compiler adds.
  std::optional<EntityId> owner;  ///< Empty at the top level and in a library.
};

struct Local {
  std::string name;  ///< A wish: several locals of one body may share it.
  TypeId type{};
  /// Whether it holds an instance of its type's entity, which a step of the case has deployed.
  bool is_instance = false;
};

/// A record or an enum.
struct Data : Declaration {
  TypeId type{};  ///< Never a box.
};

struct Signal : Declaration {
  bool is_event = false;
  std::vector<Field> fields;
  /// The first signal that the ABI cannot tell from this one. Its fields may have other types, such
  /// as `u8` for an enum. Expectations match by this and by the encoding of the arguments.
  SignalId twin{};
};

struct Constant : Declaration {
  TypeId type{};
  ExprId value{};  ///< It is built from literals alone.
};

/// A `pure fn`, a function of `std::` or, with an owner, a macro. Functions never form a cycle.
struct Function : Declaration {
  std::vector<LocalId> parameters;
  TypeId result{};
  ExprId body{};
  /// A probe returns the first of its two parameters, and the built-in engine reports both to
  /// `Module::on_probe`. It counts as able to fail, so that no pass moves or drops it.
  bool is_probe = false;
};

struct Member : Declaration {
  TypeId type{};
  bool is_identity = false;
  std::optional<ExprId> initial;  ///< It reads no state and cannot fail.
  std::optional<RouteId> getter;
};

enum class Mutability : std::uint8_t { pure, view, writes, payable };

/// A route that runs when a selector reaches its entity.
struct Answer {
  RouteId route{};
  /// Whether the arguments, and the result if the caller expects one, pass as they are. If not,
  /// they go through the ABI encoding, which may fail to decode.
  bool is_direct = false;
};

struct Route : Declaration {
  enum class Role : std::uint8_t {
    ordinary,
    internal,
    init,
    receive,
    fallback,
    /// What else a contract's ABI has: the getter of a member, of a constant or of `_factory`, and
    /// `initialize` as all but the factory find it. These return a structure's fields one by one.
    getter,
  };

  Role role = Role::ordinary;
  std::vector<LocalId> parameters;
  std::optional<TypeId> result;
  Mutability mutability = Mutability::writes;
  Block body;  ///< It does not check that the call carries no value. Empty in an extern entity.

  bool is_invoked = false;
  /// Whether it, or a route that it invokes, sends, transfers or deploys.
  bool calls_out = false;
  /// Whether a transaction that begins here might go deeper than `kDeepestCall`.
  bool may_nest_too_deep = false;
  /// If anything dispatches on it: what answers its selector, for each entity in which a route
  /// does.
  std::vector<Answer> answers;

  [[nodiscard]] bool is_read_only() const { return mutability <= Mutability::view; }
};

struct Entity : Declaration {
  bool is_extern = false;  ///< If so, it has nothing but the signatures of `routes`.
  std::optional<std::string> solidity_import;
  std::vector<DataId> data;
  std::vector<SignalId> signals;
  std::vector<ConstantId> constants;
  std::vector<MemberId> members;
  std::vector<MemberId> identity;  ///< Also among the members.
  std::vector<RouteId> routes;     ///< The ordinary ones.
  std::vector<RouteId> getters;
  std::optional<RouteId> init;
  std::optional<RouteId> receive;
  std::optional<RouteId> fallback;
  /// Every route but the getters, each after those that it invokes.
  std::vector<RouteId> written_routes;
};

/// A whole program in the core language: all that a consumer ever sees of it.
struct Module {
  Types types;
  Store<ExprId, Expr> exprs;
  Store<LocalId, Local> locals;
  Store<DataId, Data> data;
  Store<SignalId, Signal> signals;
  Store<ConstantId, Constant> constants;
  Store<FunctionId, Function> functions;
  Store<MemberId, Member> members;
  Store<RouteId, Route> routes;
  Store<EntityId, Entity> entities;
  std::vector<Test> tests;
  std::vector<Theorem> theorems;
  bool deployments_accept_value = true;
  /// Whether a static call can reach a route that changes something.
  bool has_static_conflicts = false;
  std::function<void(const Word&, std::uint64_t)> on_probe;  ///< Any thread may call it.

  const Type& operator[](TypeId id) const { return types[id]; }
  const Expr& operator[](ExprId id) const { return exprs[id]; }
  const Local& operator[](LocalId id) const { return locals[id]; }
  const Data& operator[](DataId id) const { return data[id]; }
  const Signal& operator[](SignalId id) const { return signals[id]; }
  const Constant& operator[](ConstantId id) const { return constants[id]; }
  const Function& operator[](FunctionId id) const { return functions[id]; }
  const Member& operator[](MemberId id) const { return members[id]; }
  const Route& operator[](RouteId id) const { return routes[id]; }
  const Entity& operator[](EntityId id) const { return entities[id]; }

  [[nodiscard]] TypeId type_of(ExprId id) const { return exprs[id].type; }
  [[nodiscard]] std::vector<TypeId> types_of(const Exprs& ids) const;
  [[nodiscard]] std::vector<TypeId> types_of(const std::vector<LocalId>& ids) const;
  [[nodiscard]] bool is_map(TypeId id) const { return types[id].kind == TypeKind::map; }
  /// The structure in a box, and any other type as it is.
  [[nodiscard]] TypeId unboxed(TypeId id) const {
    return types[id].kind == TypeKind::boxed ? types[id].value : id;
  }
  /// The type as the language spells it.
  [[nodiscard]] std::string type_name(TypeId id) const;
  /// The largest value of a word type.
  [[nodiscard]] Word max_of(TypeId id) const;
  /// The type of the part that a selector picks.
  [[nodiscard]] TypeId type_below(TypeId id, const Selector& selector) const;
  [[nodiscard]] TypeId type_at(const Place& place) const;
  /// The entities that are not extern.
  [[nodiscard]] std::vector<EntityId> own_entities() const;
  /// What deploying an entity takes: its identity, then the parameters of its init route.
  [[nodiscard]] std::vector<Local> deployment_parameters(EntityId id) const;
  /// The word that a literal or a named constant of a word type stands for.
  [[nodiscard]] std::optional<Word> known_word(ExprId id) const;
  /// Whether it reads a local that is an instance.
  [[nodiscard]] bool is_instance(ExprId id) const;
  /// Whether a loop over the source might pass `kMostRounds`.
  [[nodiscard]] bool may_exhaust(ExprId source) const;
  /// How the node itself may fail once its operands are known, as flags of Facts.
  [[nodiscard]] unsigned own_failures(const Expr& expr) const;

  // Building expressions. These derive each one's facts.
  ExprId add(ExprNode node, Exprs operands, TypeId type, Span span);
  ExprId literal(TypeId type, const Word& value, Span span = {});
  ExprId truth(bool value, Span span = {}) { return literal(kBool, value ? 1 : 0, span); }
  ExprId text(TypeId type, std::string bytes, Span span = {});
  ExprId read(LocalId local, Span span = {});
  ExprId context(ContextField field, TypeId type, Span span = {});
  /// Any primitive whose operands tell its type, which `convert` and `parse` do not.
  ExprId primitive(Op op, Exprs operands, Span span = {});
  ExprId branch(ExprId condition, ExprId then, ExprId otherwise, Span span = {});
  ExprId convert(ExprId value, TypeId type);
  ExprId tuple(Exprs components, Span span = {});
  ExprId some(ExprId payload, Span span = {});
  ExprId project(ExprId structure, std::size_t field, Span span = {});
  /// Reads the part of a value that a selector picks.
  ExprId select(ExprId whole, const Selector& selector, Span span = {});
  /// Wraps `body` in the bindings, the first outermost.
  ExprId let(const std::vector<Bind>& bindings, ExprId body);
  Bind bind(std::string name, ExprId value);
  /// For after an expression, or the body of a function, has been changed in place.
  void derive_facts_again();
};

}  // namespace cambrian::ir
