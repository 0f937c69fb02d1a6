#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/cases.h"

namespace cambrian::ir {

struct Declaration {
  std::string name;
  Span span;
  std::optional<EntityId> owner;  ///< Empty at the top level.
};

struct Local {
  std::string name;  ///< A wish: several locals of one body may share it.
  TypeId type{};
};

struct Enum : Declaration {
  std::vector<std::string> variants;
};

struct Signal : Declaration {
  struct Field {
    std::string name;
    TypeId type{};
    bool indexed = false;
  };

  bool is_event = false;
  std::vector<Field> fields;
};

struct Constant : Declaration {
  TypeId type{};
  Word value;
};

/// A `pure fn` or, with an owner, a macro. Functions never form a cycle.
struct Function : Declaration {
  std::vector<LocalId> parameters;
  TypeId result{};
  ExprId body{};
};

struct Member : Declaration {
  TypeId type{};
  bool is_identity = false;
  std::optional<ExprId> initial;  ///< It reads no state and cannot fail.
};

enum class Mutability : std::uint8_t { pure, view, writes, payable };

struct Route : Declaration {
  std::vector<LocalId> parameters;
  std::optional<TypeId> result;
  Mutability mutability = Mutability::writes;
  Block body;

  [[nodiscard]] bool is_read_only() const { return mutability <= Mutability::view; }
};

struct Entity : Declaration {
  std::vector<EnumId> enums;
  std::vector<SignalId> signals;
  std::vector<ConstantId> constants;
  std::vector<MemberId> members;
  std::vector<MemberId> identity;  ///< Also among the members.
  std::vector<RouteId> routes;     ///< Those that can be called from outside.
  std::optional<RouteId> init;

  [[nodiscard]] std::vector<RouteId> routes_and_init() const {
    std::vector<RouteId> all = routes;
    if (init) all.insert(all.begin(), *init);
    return all;
  }
};

/// A whole program in the core language: all that a consumer ever sees of it.
struct Module {
  Types types;
  Store<ExprId, Expr> exprs;
  Store<LocalId, Local> locals;
  Store<EnumId, Enum> enums;
  Store<SignalId, Signal> signals;
  Store<ConstantId, Constant> constants;
  Store<FunctionId, Function> functions;
  Store<MemberId, Member> members;
  Store<RouteId, Route> routes;
  Store<EntityId, Entity> entities;
  std::vector<Test> tests;
  std::vector<Theorem> theorems;
  bool deployments_accept_value = true;

  const Type& operator[](TypeId id) const { return types[id]; }
  const Expr& operator[](ExprId id) const { return exprs[id]; }
  const Local& operator[](LocalId id) const { return locals[id]; }
  const Enum& operator[](EnumId id) const { return enums[id]; }
  const Signal& operator[](SignalId id) const { return signals[id]; }
  const Constant& operator[](ConstantId id) const { return constants[id]; }
  const Function& operator[](FunctionId id) const { return functions[id]; }
  const Member& operator[](MemberId id) const { return members[id]; }
  const Route& operator[](RouteId id) const { return routes[id]; }
  const Entity& operator[](EntityId id) const { return entities[id]; }

  [[nodiscard]] TypeId type_of(ExprId id) const { return exprs[id].type; }
  [[nodiscard]] bool is_map(TypeId id) const { return types[id].kind == TypeKind::map; }
  /// The type as the language spells it.
  [[nodiscard]] std::string type_name(TypeId id) const;
  /// The largest value of a word type.
  [[nodiscard]] Word max_of(TypeId id) const;
  /// How many maps nest in a type.
  [[nodiscard]] std::size_t map_levels(TypeId id) const {
    return is_map(id) ? 1 + map_levels(types[id].value) : 0;
  }
  /// The type that `keys` lookups reach in nested maps.
  [[nodiscard]] TypeId type_below(TypeId id, std::size_t keys) const;
  /// What deploying an entity takes: its identity, then the parameters of its init route.
  [[nodiscard]] std::vector<Local> deployment_parameters(EntityId id) const;
  /// The word that a literal or a named constant stands for.
  [[nodiscard]] std::optional<Word> known_word(ExprId id) const;
  /// How the node itself may fail once its operands are known, as flags of Facts.
  [[nodiscard]] unsigned own_failures(const Expr& expr) const;

  // Building expressions. These derive each one's facts.
  ExprId add(ExprNode node, Exprs operands, TypeId type, Span span);
  ExprId literal(TypeId type, const Word& value, Span span = {});
  ExprId read(LocalId local, Span span = {});
  ExprId context(ContextField field, TypeId type, Span span = {});
  /// Any primitive but a conversion.
  ExprId primitive(Op op, Exprs operands, Span span = {});
  ExprId branch(ExprId condition, ExprId then, ExprId otherwise, Span span = {});
  ExprId convert(ExprId value, TypeId type);
  /// Wraps `body` in the bindings, the first outermost.
  ExprId let(const std::vector<Bind>& bindings, ExprId body);
  Bind bind(std::string name, ExprId value);
};

}  // namespace cambrian::ir
