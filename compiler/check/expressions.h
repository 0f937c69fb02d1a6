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

using Bindings = std::vector<ir::Bind>;
/// The slot that an expression flows into, if there is one.
using Hint = std::optional<Slot>;

/// What a test or an invariant adds to its expressions.
struct TestScope {
  /// A read of the subject. Empty in an invariant that names its instances.
  std::optional<ExprId> subject;
  bool awaits_subject = false;  ///< The init call is still to come.
  bool has_used_subject = false;
  Owner callee;  ///< In an expectation: the entity that its call goes to, if that is known.
  /// In an `expect state`: where a name means the member, even if a `let` hides it.
  std::optional<Span> member_at;
  /// Each of these may answer for a name or a call that is not the user's own. The first is for
  /// `result` and `reverted`, and the others for `old`, `derived` functions and `trace::`.
  std::function<std::optional<ExprId>(ast::Name, bool is_taken)> name;
  std::function<std::optional<ExprId>(ast::Name, const ast::Exprs&, Span)> call;
  std::function<ExprId(ast::Name accessor, const ast::Exprs*, Span)> trace;
  std::function<ExprId(Span)> returned;
};

/// Checks the expressions of one body, and keeps the variables that are in scope in it.
class ExprChecker {
 public:
  ExprChecker(Context& c, Place place, const Namespace& home)
      : c_(c), ir_(c.ir), place_(place), home_(home), errors_before_(c.diags.error_count()) {}

  ExprId check(const ast::Expr* expr, Slot slot);
  /// The result may be untyped.
  ExprId infer(const ast::Expr* expr) { return elaborate(expr, std::nullopt); }
  /// The slot only guides the types of what has none.
  ExprId elaborate(const ast::Expr* expr, Hint slot);
  ExprId result_of(const ast::Expr* expr, Hint slot);
  /// Empty after an error.
  std::optional<ir::Exprs> arguments(const ast::Exprs& given, const std::vector<TypeId>& types,
                                     ast::Name callee, CallCodes codes);
  ExprId address_of(ir::EntityId entity, const ast::Exprs& identity, ast::Name name,
                    CallCodes codes);
  ir::Failure failure(const ast::Throw& thrown);
  ir::Emit log(ast::Name event, const ast::Exprs& given);
  /// A built-in method, or one from `using`, of a value that is no iterator.
  ExprId method(ExprId receiver, const ast::MethodCall& e, Span span, Hint slot);
  /// Answers a method call on an entity or a library.
  std::optional<ExprId> static_method(const ast::MethodCall& e, Span span);
  /// Reports an error, and returns false, where only pure code may stand.
  bool allow_impure(Span span);
  /// Reports T50 if the subject does not exist yet.
  void use_subject(Span span);

  Variables& variables() { return variables_; }
  void declare(const std::vector<ast::TypedName>& names, const std::vector<ir::LocalId>& locals);
  /// Brings the names of a pattern that cannot be refuted into scope. Those of a `let` must be
  /// read.
  enum class Binder : std::uint8_t { let, parameter };
  void bind(const ast::Pattern& pattern, ExprId value, Binder binder, Bindings& out);
  /// Takes the variables from `first` on out of scope.
  void end_scope(std::size_t first);
  /// `body` in the bindings, or invalid if any of them is.
  ExprId within(const Bindings& bindings, ExprId body);
  /// An expression for the value that can be repeated at no cost.
  ExprId share(ExprId value, std::string name, Bindings& out);
  /// Gives a value its default type, unless it depends on an accumulator that has none yet.
  ExprId typed(ExprId value);

  [[nodiscard]] Context& context() const { return c_; }
  [[nodiscard]] const Namespace& home() const { return home_; }
  [[nodiscard]] Code mismatch_code() const {
    return place_ == Place::test ? Code{"T53"} : Code{"V76"};
  }
  [[nodiscard]] CallCodes call_codes() const { return {.count = "V78", .type = mismatch_code()}; }

  /// In a transform: what `^m` reads.
  std::function<ExprId(ir::MemberId, Span)> next_value;
  /// In a guard or a transform: the route's `var`s, and the code for one that is not yet bound.
  struct Captures {
    const Set<std::string_view>* names;
    Code code;
  };
  std::optional<Captures> captures;
  TestScope test;
  /// True while a fold's body is checked only to learn its type.
  bool is_probing = false;

 private:
  // expressions.cpp
  ExprId on(const ast::If& e, Span span, Hint slot);
  ExprId on(const ast::Block& e, Span span, Hint slot);
  ExprId on(const ast::Cast& e, Span span);

  // patterns.cpp
  void bind_name(ast::Name name, ExprId value, Binder binder, Bindings& out);
  void bind_parts(const ast::Pattern& pattern, ExprId value, Binder binder, Bindings& out);

  // data.cpp
  ExprId on(const ast::Text& e, Span span);
  ExprId on(const ast::Optional& e, Span span, Hint slot);
  ExprId on(const ast::Tuple& e, Span span, Hint slot);
  ExprId on(const ast::RecordLiteral& e, Span span);
  ExprId on(const ast::Select& e, Span span);
  ExprId new_record(TypeId type, const ast::RecordLiteral& e, Span span);
  ExprId changed_record(const ast::RecordLiteral& e, Span span);
  std::optional<std::size_t> field_given(TypeId record, ast::Name name, Set<std::size_t>& given);
  /// Empty if the type has no such variant. `payload` is null without parentheses.
  std::optional<ExprId> variant(TypeId type, ast::Name name, const ast::Exprs* payload, Span span);
  ExprId option_method(ExprId option, const ast::MethodCall& e, Span span, Hint slot);

  // names.cpp
  ExprId on(const ast::Path& e, Span span);
  ExprId on(const ast::NextValue& e, Span span);
  ExprId simple_name(ast::Name name);
  ExprId member_read(ir::MemberId member, Span span);
  ExprId constant_read(ir::ConstantId id, Span span);
  ExprId unknown_name(ast::Name name);
  ExprId type_constant(ast::Name type, ast::Name item, Span span);
  ExprId inner_constant(const Namespace& names, ast::Name space, ast::Name item, Span span);
  ExprId context_field(std::string_view space, ast::Name field, Span span);
  ExprId trace_accessor(ast::Name accessor, const ast::Exprs* given, Span span);
  /// The library or entity that an expression names, unless a value hides it.
  const Namespace* named_space(const ast::Expr* expr);
  [[nodiscard]] const Namespace* space_named(std::string_view name) const;
  /// Reports I9 if what stands before a dot, where instances have names, is an unknown name.
  bool lacks_instance(const ast::Expr* expr);

  // calls.cpp
  ExprId on(const ast::Call& e, Span span, Hint slot);
  ExprId on(const ast::MacroCall& e, Span span);
  ExprId on(const ast::AddressOf& e, Span span);
  ExprId plain_call(ast::Name name, const ast::Exprs& given, Span span);
  ExprId unknown_function(ast::Name name);
  ExprId namespaced_call(const ast::Call& e, Span span, Hint slot);
  ExprId library_call(const Namespace& library, ast::Name name, const ast::Exprs& given, Span span);
  ExprId apply(ir::FunctionId id, ast::Name name, const ast::Exprs& given, Span span,
               std::optional<ExprId> receiver = std::nullopt);
  ExprId query(ExprId target, ir::RouteId id, const ast::Exprs& given, ast::Name name, Span span);

  // signals.cpp
  std::optional<ir::SignalId> find_signal(ast::Name name, bool is_event, const ast::Exprs* given);

  // collections.cpp
  ExprId on(const ast::MapLiteral& e, Span span, Hint slot);
  ExprId on(const ast::Array& e, Span span, Hint slot);
  ExprId on(const ast::Index& e, Span span);
  ExprId collection_method(ExprId receiver, const ast::MethodCall& e, Span span, Hint slot);
  ExprId first_element(ExprId untyped, const ast::MethodCall& e, Span span);
  ExprId lookup(ir::Exprs operands, Span span);

  // operators.cpp
  ExprId on(const ast::Unary& e, Span span);
  ExprId on(const ast::Binary& e, Span span);

  Context& c_;
  ir::Module& ir_;
  Place place_;
  const Namespace& home_;
  std::size_t errors_before_;
  Variables variables_;
};

/// The names of the methods that the language gives a type, less those of iterators.
std::vector<std::string_view> builtin_methods(const ir::Type& type);

// options.cpp. These see through `m.get(k)`, so that its `Option` need not be built.

/// Moves the `let`s that an expression begins with to `out`, and gives the rest.
ExprId without_lets(const ir::Module& ir, ExprId value, Bindings& out);
/// Whether it is the body of a `get`, whose test and payload can be repeated.
bool is_lookup(const ir::Module& ir, ExprId value);
ExprId has_variant(ir::Module& ir, ExprId value, std::size_t variant, Span span);
/// A field of the variant that the value is known to have.
ExprId payload_of(ir::Module& ir, ExprId value, std::size_t field, Span span);

// match.cpp
ExprId check_match(ExprChecker& checker, const ast::Match& e, Span span, Hint slot);

/// `msg::value` makes a route payable even where it stands in code that is dropped.
inline void keep_payable(ir::Module& ir, ExprId dropped, Bindings& out) {
  if (!ir[dropped].facts.has(ir::Facts::reads_value)) return;
  out.push_back(
      ir.bind("unused", ir.context(ir::ContextField::value, ir::kU256, ir[dropped].span)));
}

}  // namespace cambrian::check
