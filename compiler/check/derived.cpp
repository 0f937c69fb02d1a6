#include "check/invariant_parts.h"
#include "ir/instantiate.h"

namespace cambrian::check {

DerivedFunctions::DerivedFunctions(TestContext& p, const std::vector<ast::Derived>& written)
    : p_(p) {
  p.checker.test.call = [this](ast::Name name, const ast::Exprs& given, Span span) {
    return apply(name, given, span);
  };
  UniqueNames names(p.c);
  for (const ast::Derived& syntax : written) {
    ir::Function function = check(syntax);
    if (names.add(syntax.name)) functions_[syntax.name.text] = std::move(function);
  }
}

ir::Function DerivedFunctions::check(const ast::Derived& syntax) {
  Context& c = p_.c;
  ExprChecker& checker = p_.checker;
  ir::Function function;
  function.parameters = declare_parameters(c, syntax.parameters, checker.home());
  function.result = resolve_type(c, syntax.result, checker.home());
  const std::size_t first = checker.variables().size();
  checker.declare(syntax.parameters, function.parameters);
  Bindings bindings;
  for (const ast::Step& step : syntax.steps) {
    const auto* const let = std::get_if<ast::LetStep>(&step.node);
    if (let == nullptr) {
      c.diags.error("I12", step.span, "a `derived` function holds only `let`s before its `return`");
    } else if (const std::optional<checked::Step> bound = p_.let(*let, step.span, "T30")) {
      bindings.push_back(*bound->as<ir::Bind>());
    }
  }
  function.body = checker.within(
      bindings, checker.check(syntax.value, {.type = function.result, .code = "T53"}));
  checker.end_scope(first);
  return function;
}

std::optional<ExprId> DerivedFunctions::apply(ast::Name name, const ast::Exprs& given, Span span) {
  const ir::Function* const function = find_in(functions_, name.text);
  if (function == nullptr) return std::nullopt;
  Context& c = p_.c;
  const auto arguments = p_.checker.arguments(given, c.ir.types_of(function->parameters), name,
                                              p_.checker.call_codes());
  if (!arguments || c.is_invalid(function->body)) return c.invalid();
  demand_small_expansion(c, function->body);
  Nested(c, c.ir[function->body].facts.depth).demand_room(span);
  const ir::Expr& body =
      c.ir[ir::instantiate(c.ir, function->parameters, *arguments, function->body)];
  return c.ir.add(body.node, body.operands, body.type, span);
}

}  // namespace cambrian::check
