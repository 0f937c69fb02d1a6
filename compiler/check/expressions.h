#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/conversions.h"
#include "check/variables.h"

namespace cambrian::check {

/// Where an expression stands, which decides what it may read.
enum class Place : std::uint8_t { constant, function, pure_route, route, macro, transform, test };

/// The codes for a call with the wrong number, and the wrong types, of arguments.
struct CallCodes {
  Code count;
  Code type;
};

/// The call that an `expect` belongs to.
struct ExpectedCall {
  std::string_view route;
  std::optional<ir::LocalId> result;
  bool is_unknown = false;  ///< The call itself was in error.
  bool result_is_read = false;
};

/// Checks the expressions of one body, and keeps the variables that are in scope in it.
class ExprChecker {
 public:
  ExprChecker(Context& c, Place place, Owner entity)
      : c_(c), ir_(c.ir), place_(place), entity_(entity), errors_before_(c.diags.error_count()) {}

  ExprId check(const ast::Expr* expr, Slot slot);
  /// The result may be untyped.
  ExprId infer(const ast::Expr* expr) { return elaborate(expr, std::nullopt); }
  /// Empty after an error.
  std::optional<ir::Exprs> arguments(const ast::Exprs& given, const std::vector<TypeId>& types,
                                     ast::Name callee, CallCodes codes);
  std::optional<ir::Exprs> arguments(const ast::Exprs& given,
                                     const std::vector<ir::LocalId>& parameters, ast::Name callee,
                                     CallCodes codes);
  ExprId address_of(ir::EntityId entity, const ast::Exprs& identity, ast::Name name,
                    CallCodes codes);
  ir::Failure failure(const ast::Throw& thrown);
  ir::Emit log(ast::Name event, const ast::Exprs& given);

  Variables& variables() { return variables_; }
  void declare(const std::vector<ast::TypedName>& names, const std::vector<ir::LocalId>& locals);
  /// Brings a `let` into scope. An untyped constant needs no binding.
  std::optional<ir::Bind> bind(const ast::Pattern& pattern, ExprId value);
  /// Takes the variables from `first` on out of scope.
  void end_scope(std::size_t first);

  /// In a transform: what `^m` reads.
  std::function<ExprId(ir::MemberId, Span)> next_value;
  /// In an `expect`: its call.
  ExpectedCall* expected_call = nullptr;
  /// In an `expect state`: where a name means the member, even if a `let` hides it.
  std::optional<Span> member_at;
  /// In a test: whether the init call is still to come.
  bool awaits_subject = false;
  /// Reports T50 if the subject does not exist yet.
  void use_subject(Span span);

 private:
  using Hint = std::optional<Slot>;

  // expressions.cpp
  ExprId elaborate(const ast::Expr* expr, Hint slot);
  ExprId result_of(const ast::Expr* expr, Hint slot);
  ExprId refuse(Span span, std::string_view what);
  ExprId on(const ast::If& e, Span span, Hint slot);
  ExprId on(const ast::Block& e, Span span, Hint slot);
  ExprId on(const ast::Cast& e, Span span);
  ExprId on(const ast::Select& e, Span span);
  void refuse_pattern(const ast::Pattern& pattern);

  // match.cpp
  ExprId on(const ast::Match& e, Span span, Hint slot);
  std::optional<ExprId> arm_constant(const ast::Pattern& pattern, TypeId subject);

  // names.cpp
  ExprId on(const ast::Path& e, Span span);
  ExprId on(const ast::NextValue& e, Span span);
  ExprId returned(Span span, Code if_missing);
  ExprId simple_name(ast::Name name);
  ExprId unknown_name(ast::Name name);
  ExprId type_constant(ast::Name type, ast::Name item, Span span);
  ExprId context_field(std::string_view space, ast::Name field, Span span);
  /// Reports an error, and returns false, where only pure code may stand.
  bool allow_impure(Span span);

  // calls.cpp
  ExprId on(const ast::Call& e, Span span);
  ExprId on(const ast::MacroCall& e, Span span);
  ExprId on(const ast::AddressOf& e, Span span);
  ExprId on(const ast::MethodCall& e, Span span, Hint slot);
  ExprId plain_call(ast::Name name, const ast::Exprs& given, Span span);
  ExprId namespaced_call(const ast::Call& e, Span span);
  ExprId apply(ir::FunctionId id, ast::Name name, const ast::Exprs& given, Span span);
  ExprId query(ir::RouteId id, ast::Name name, const ast::Exprs& given, Span span);
  std::optional<ir::EntityId> named_entity(const ast::Expr* expr);
  const ir::SignalId* find_signal(ast::Name name, bool is_event);

  // maps.cpp
  ExprId on(const ast::MapLiteral& e, Span span, Hint slot);
  ExprId on(const ast::Index& e, Span span);
  ExprId map_method(ExprId map, const ast::MethodCall& e, Span span, Hint slot);
  ExprId first_insert(ExprId empty, const ast::MethodCall& e, Span span);

  // operators.cpp
  ExprId on(const ast::Unary& e, Span span);
  ExprId on(const ast::Binary& e, Span span);

  [[nodiscard]] Code mismatch_code() const {
    return place_ == Place::test ? Code{"T53"} : Code{"V76"};
  }
  [[nodiscard]] CallCodes call_codes() const { return {.count = "V78", .type = mismatch_code()}; }

  Context& c_;
  ir::Module& ir_;
  Place place_;
  Owner entity_;
  std::size_t errors_before_;
  Variables variables_;
};

}  // namespace cambrian::check
