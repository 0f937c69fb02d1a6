#include "check/expressions.h"

#include "check/iteration.h"

namespace cambrian::check {

ExprId ExprChecker::check(const ast::Expr* expr, Slot slot) {
  return coerce(c_, elaborate(expr, slot), slot);
}

ExprId ExprChecker::result_of(const ast::Expr* expr, Hint slot) {
  return slot ? check(expr, *slot) : infer(expr);
}

ExprId ExprChecker::elaborate(const ast::Expr* expr, Hint slot) {
  const Span span = expr->span;
  const Nested nested(c_);
  nested.demand_room(span);
  const auto not_a_value = [&](std::string_view what) {
    c_.diags.error("E07", span, "{} is not a value", what);
    return c_.invalid();
  };
  const ExprId result = std::visit(
      Overloaded{
          [&](const ast::Number& e) { return ir_.literal(ir::kUntyped, e.value, span); },
          [&](const ast::Boolean& e) { return ir_.truth(e.value, span); },
          [&](const ast::Returned&) { return test.returned(span); },
          [&](const ast::Match& e) { return check_match(*this, e, span, slot); },
          [&](const ast::MethodCall& e) { return check_method_call(*this, e, span, slot); },
          [&](const ast::For& e) { return check_for(*this, e, span, slot); },
          [&](const ast::Closure&) { return not_a_value("a closure"); },
          [&](const ast::Range&) { return not_a_value("a range"); },
          [&](const ast::Encode&) {
            c_.diags.error("E16", span, "`cam_encode` exists only on TVM chains");
            return c_.invalid();
          },
          [&](const auto& e) {
            if constexpr (requires { on(e, span, slot); }) {
              return on(e, span, slot);
            } else {
              return on(e, span);
            }
          },
      },
      expr->node);
  demand_small_type(c_, ir_.type_of(result), span);
  return result;
}

ExprId ExprChecker::on(const ast::If& e, Span span, Hint slot) {
  const ExprId condition = check(e.condition, {.type = ir::kBool, .code = "V76"});
  ir::Exprs results{result_of(e.then, slot)};
  if (e.otherwise == nullptr) {
    c_.diags.error("V48", span, "this `if` has no value when its condition is false")
        .help("add an `else`");
    return c_.invalid();
  }
  results.push_back(result_of(e.otherwise, slot));
  if (unify(c_, results, span) == ir::kInvalid || c_.is_invalid(condition)) return c_.invalid();
  return ir_.branch(condition, results[0], results[1], span);
}

ExprId ExprChecker::on(const ast::Block& e, Span span, Hint slot) {
  const std::size_t first = variables_.size();
  Bindings bindings;
  for (const ast::Binding& binding : e.bindings) {
    // Each `let` nests the rest of the block.
    const Nested nested(c_, bindings.size());
    bind(binding.pattern, infer(binding.value), Binder::let, bindings);
  }
  const Nested nested(c_, bindings.size());
  nested.demand_room(span);
  const ExprId result = result_of(e.result, slot);
  end_scope(first);
  return within(bindings, result);
}

ExprId ExprChecker::on(const ast::Cast& e, Span span) {
  const ExprId value = infer(e.operand);
  return cast(c_, value, resolve_type(c_, {.span = e.type.span, .name = e.type}, home_), span);
}

}  // namespace cambrian::check
