#pragma once

#include <deque>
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

/// Aliases, constants and functions are checked when first needed, which also finds their cycles.
enum class Progress : std::uint8_t { waiting, working, done };

struct NamedType {
  TypeId type = ir::kInvalid;
  const ast::Alias* alias = nullptr;
  Owner owner;
  Progress progress = Progress::done;
};

template <class Syntax>
struct Pending {
  const Syntax* syntax;
  Progress progress = Progress::waiting;
  bool is_used = false;
};

/// The names declared at the top level, or in one entity.
struct Namespace {
  Table<NamedType*> types;
  Table<ir::SignalId> events;
  Table<ir::SignalId> errors;
  Table<ir::FunctionId> functions;  ///< In an entity, its macros.
  Table<ir::ConstantId> constants;
  Table<ir::MemberId> members;
  Table<ir::RouteId> routes;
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
  Table<ir::EntityId> entities;
  std::deque<NamedType> named_types;
  Table<std::vector<NamedType*>> types_in_entities;
  /// Declarations that were refused. Their uses raise no more errors.
  Set<std::string_view> refused;
  Store<ir::FunctionId, Pending<ast::Function>> functions;
  Store<ir::ConstantId, Pending<ast::Constant>> constants;
  Store<ir::RouteId, const ast::Route*> routes;
  Store<ir::MemberId, const ast::Member*> members;
  Set<ir::MemberId> set_by_init;
  /// The untyped literals that folding made, which a word may not hold.
  Map<ExprId, Exact> folded;
  unsigned nesting = 0;

  Namespace& names_of(Owner owner) { return owner ? namespaces[*owner] : top; }
  /// Stands for an expression whose error has been reported.
  ExprId invalid() { return ir.literal(ir::kInvalid, 0); }
  [[nodiscard]] bool is_invalid(ExprId id) const { return ir.type_of(id) == ir::kInvalid; }
  [[nodiscard]] ir::TypeKind kind_of(ExprId id) const { return ir[ir.type_of(id)].kind; }
  /// "`u8`", or words for what has no type yet.
  [[nodiscard]] std::string describe(TypeId type) const;
  /// Reports a construct of the language that no consumer can run.
  void unsupported(Span span, std::string_view what);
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

// declarations.cpp
void declare_all(Context& c);
void report_unused(Context& c);
std::vector<ir::LocalId> declare_parameters(Context& c, const std::vector<ast::TypedName>& list,
                                            Owner owner);

// type_names.cpp
TypeId resolve_type(Context& c, const ast::Type& type, Owner owner);
TypeId resolve(Context& c, NamedType& named, Span use);
/// Empty if no type has this name.
std::optional<TypeId> find_type(Context& c, ast::Name name, Owner owner);
bool is_builtin_type(std::string_view name);

// named_code.cpp. Both return false after an error.
bool check_function(Context& c, ir::FunctionId id, Span use);
bool check_constant(Context& c, ir::ConstantId id, Span use);
void check_member_default(Context& c, ir::MemberId id);

// routes.cpp
void check_routes(Context& c, ir::EntityId entity);

// public_names.cpp
void check_public_names(Context& c);

// properties.cpp
void check_property(Context& c, const ast::Property& syntax);

}  // namespace cambrian::check
