#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "check/check.h"
#include "support/exact.h"

namespace cambrian::check {

using ir::ExprId;
using ir::TypeId;
using Owner = std::optional<ir::EntityId>;

template <class Value>
using Table = Map<std::string_view, Value>;

template <class Value>
const Value* find_in(const Table<Value>& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

template <class Value>
std::vector<std::string_view> names_in(const Table<Value>& table) {
  return map_each(table, [](const auto& entry) { return entry.first; });
}

/// Types, constants, functions and routes are checked when first needed, which finds their cycles.
enum class Progress : std::uint8_t { waiting, working, done };

struct Namespace;

/// An alias, a record or an enum.
struct NamedType {
  std::variant<const ast::Alias*, const ast::Record*, const ast::Enum*> syntax;
  const Namespace* home;
  ir::DataId data{};
  TypeId type = ir::kInvalid;
  Progress progress = Progress::waiting;
};

template <class Syntax>
struct Pending {
  const Syntax* syntax;
  const Namespace* home;
  Progress progress = Progress::waiting;
  bool is_used = false;
};

/// The names declared at the top level, in one entity or in one library.
struct Namespace {
  Owner entity;
  Table<NamedType*> types;
  Table<ir::SignalId> events;
  Table<ir::SignalId> errors;
  Table<ir::FunctionId> functions;  ///< In an entity, its macros.
  Table<ir::ConstantId> constants;
  Table<ir::MemberId> members;
  Table<ir::RouteId> routes;
};

/// A transform as written, with the member that holds it.
struct WrittenTransform {
  ir::MemberId member;
  const ast::Transform* syntax;
};

struct RouteInfo {
  const ast::Route* syntax;
  Progress progress = Progress::waiting;
  std::vector<WrittenTransform> written;
  std::vector<checked::Transform> transforms;  ///< Those of all phases, once checked.
  // These include the routes that it calls.
  bool reads_value = false;
  bool emits = false;
};

/// What all parts of the checker share.
struct Context {
  const ast::Program& syntax;
  const Sources& sources;
  Options options;
  Diagnostics& diags;
  checked::Program& program;
  ir::Module& ir = program.module;

  Namespace top;
  Store<ir::EntityId, Namespace> namespaces;
  Table<ir::EntityId> entities;  ///< Extern ones too.
  /// Stand-ins for the `X` of each `Address<X>` that is declared nowhere.
  Table<ir::EntityId> undeclared;
  std::deque<Namespace> library_names;
  Table<const Namespace*> libraries;
  std::deque<NamedType> named_types;
  Table<std::vector<NamedType*>> inner_types;  ///< Those of entities and libraries.
  std::vector<const NamedType*> open_aliases;  ///< Since the innermost record or enum began.
  Store<ir::FunctionId, Pending<ast::Function>> functions;
  Store<ir::ConstantId, Pending<ast::Constant>> constants;
  Store<ir::RouteId, RouteInfo> routes;
  Store<ir::MemberId, const ast::Member*> members;
  Map<std::pair<std::string_view, TypeId>, ir::FunctionId> methods;  ///< From `using`.
  Map<std::pair<std::string_view, TypeId>, ir::FunctionId> math_functions;
  /// Checks that wait until every route's mutability is known.
  std::vector<std::function<void()>> after_routes;
  /// The untyped literals that folding made, which a word may not hold.
  Map<ExprId, Exact> folded;
  /// These are filled when they are first needed.
  Table<std::vector<const ast::Setup*>> setups_titled;
  std::multimap<std::string_view, std::variant<const ast::Property*, const ast::Invariant*>>
      claims_titled;
  Table<std::vector<ir::RouteId>> routes_named;
  Set<std::pair<ir::EntityId, ir::RouteId>> sends;
  unsigned nesting = 0;

  [[nodiscard]] const Namespace& names_of(Owner owner) const {
    return owner ? namespaces[*owner] : top;
  }
  /// Stands for an expression whose error has been reported.
  ExprId invalid() { return ir.literal(ir::kInvalid, 0); }
  [[nodiscard]] bool is_invalid(ExprId id) const { return ir.type_of(id) == ir::kInvalid; }
  [[nodiscard]] bool any_invalid(const ir::Exprs& ids) const {
    return std::ranges::any_of(ids, [&](ExprId id) { return is_invalid(id); });
  }
  [[nodiscard]] const ir::Type& type_of(ExprId id) const { return ir[ir.type_of(id)]; }
  [[nodiscard]] ir::TypeKind kind_of(ExprId id) const { return type_of(id).kind; }
  /// "`u8`", or words for what has no type yet.
  [[nodiscard]] std::string describe(TypeId type) const;
  /// Reports `code` unless the counts agree.
  bool has_arguments(Code code, ast::Name callee, std::size_t wanted, std::size_t given);
  /// Reports `code`, and returns null, unless the program has an entity of its own by this name.
  const ir::EntityId* find_own_entity(ast::Name name, Code code);
  /// The transforms of an entity's init route.
  [[nodiscard]] std::span<const checked::Transform> init_transforms(ir::EntityId entity) const;
};

/// Counts how deep the checker has recursed, so that no input can overflow the stack.
class Nested {
 public:
  static constexpr unsigned kLimit = 1000;

  explicit Nested(Context& c, std::size_t levels = 1) : c_(c), before_(c.nesting) {
    c.nesting += static_cast<unsigned>(levels);
  }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  Nested(Nested&&) = delete;
  Nested& operator=(Nested&&) = delete;
  ~Nested() { c_.nesting = before_; }

  /// Ends checking with V73 past the limit.
  void demand_room(Span span) const;

 private:
  Context& c_;
  unsigned before_;
};

/// Thrown once an error has been reported that checking cannot go on from.
struct Abandoned : std::exception {};

/// Ends checking with V73 if a type, or an expression that is to be expanded, is past its limit.
void demand_small_type(Context& c, TypeId type, Span span);
void demand_small_expansion(Context& c, ExprId id);

/// Names that must differ from each other.
class UniqueNames {
 public:
  explicit UniqueNames(Context& c, Code code = "V75") : c_(c), code_(code) {}

  /// False, after an error at the later of the two, if the name is a repeat.
  bool add(ast::Name name) { return add(name, code_); }
  bool add(ast::Name name, Code code);
  [[nodiscard]] bool has(std::string_view name) const { return spans_.contains(name); }

 private:
  Context& c_;
  Code code_;
  Table<Span> spans_;
};

// declarations.cpp
void declare_all(Context& c);

// signatures.cpp
void type_signal(Context& c, ir::SignalId id, const ast::Signal& syntax);
void type_member(Context& c, ir::MemberId id);
void type_route(Context& c, ir::RouteId id);
std::vector<ir::LocalId> declare_parameters(Context& c, const std::vector<ast::TypedName>& list,
                                            const Namespace& home);

// type_names.cpp
TypeId resolve_type(Context& c, const ast::Type& type, const Namespace& home);
/// Empty if no type has this name.
std::optional<TypeId> find_type(Context& c, ast::Name name, const Namespace& home);
bool is_builtin_type(std::string_view name);
/// Reports a type that cannot be the key of a map, and gives `kInvalid`.
TypeId map_type(Context& c, TypeId key, TypeId value, Span span);

// data_types.cpp
TypeId resolve(Context& c, NamedType& named, Span use);
void resolve_named_types(Context& c);

// named_code.cpp. The first two return false after an error.
bool check_function(Context& c, ir::FunctionId id, Span use);
bool check_constant(Context& c, ir::ConstantId id, Span use);
void check_member_default(Context& c, ir::MemberId id);
void attach_methods(Context& c);
void report_unused(Context& c);

// routes.cpp
void check_routes(Context& c);
/// False, after an error, if the route is still being checked.
bool check_route(Context& c, ir::RouteId id, Span use);

// public_names.cpp
void check_public_names(Context& c);

// links.cpp
void check_tests(Context& c);

}  // namespace cambrian::check
