#include "check/expressions.h"

namespace cambrian::check {

using Kind = ast::Pattern::Kind;

ExprId ExprChecker::check(const ast::Expr* expr, Slot slot) {
  return coerce(c_, elaborate(expr, slot), slot);
}

ExprId ExprChecker::result_of(const ast::Expr* expr, Hint slot) {
  return slot ? check(expr, *slot) : infer(expr);
}

ExprId ExprChecker::refuse(Span span, std::string_view what) {
  c_.unsupported(span, what);
  return c_.invalid();
}

ExprId ExprChecker::elaborate(const ast::Expr* expr, Hint slot) {
  const Span span = expr->span;
  const Nested nested(c_);
  nested.demand_room(span);
  // Where the type was refused, a value of that type is no news.
  const auto refuse_value = [&](std::string_view what) {
    return slot && slot->type == ir::kInvalid ? c_.invalid() : refuse(span, what);
  };
  const auto not_a_value = [&](std::string_view what) {
    c_.diags.error("E07", span, "{} is not a value", what);
    return c_.invalid();
  };
  return std::visit(
      Overloaded{
          [&](const ast::Number& e) { return ir_.literal(ir::kUntyped, e.value, span); },
          [&](const ast::Boolean& e) { return ir_.literal(ir::kBool, e.value ? 1 : 0, span); },
          [&](const ast::Returned&) { return returned(span, "L6"); },
          [&](const ast::Text&) { return refuse_value("strings and bytes"); },
          [&](const ast::Optional&) { return refuse_value("the type `Option`"); },
          [&](const ast::Array&) { return refuse_value("the type `Vec`"); },
          [&](const ast::Tuple&) { return refuse_value("tuples"); },
          [&](const ast::RecordLiteral&) { return refuse_value("records"); },
          [&](const ast::For&) { return refuse_value("loops"); },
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
  // Each `let` nests the rest of the block.
  const Nested nested(c_, e.bindings.size());
  nested.demand_room(span);
  const std::size_t first = variables_.size();
  std::vector<ir::Bind> bindings;
  for (const ast::Binding& binding : e.bindings) {
    if (const auto bound = bind(binding.pattern, infer(binding.value))) bindings.push_back(*bound);
  }
  const ExprId result = result_of(e.result, slot);
  end_scope(first);
  const auto is_invalid = [&](const ir::Bind& bound) { return c_.is_invalid(bound.value); };
  return std::ranges::any_of(bindings, is_invalid) ? c_.invalid() : ir_.let(bindings, result);
}

ExprId ExprChecker::on(const ast::Cast& e, Span span) {
  const ExprId value = infer(e.operand);
  return cast(c_, value, resolve_type(c_, {.span = e.type.span, .name = e.type}, entity_), span);
}

ExprId ExprChecker::on(const ast::Select& e, Span /*span*/) {
  const ExprId base = infer(e.base);
  if (c_.is_invalid(base)) return base;
  c_.diags.error(mismatch_code(), e.field.span, "{} has no field `{}`",
                 c_.describe(ir_.type_of(base)), e.field.text);
  return c_.invalid();
}

void ExprChecker::declare(const std::vector<ast::TypedName>& names,
                          const std::vector<ir::LocalId>& locals) {
  for (std::size_t i = 0; i < names.size(); ++i) variables_.add(names[i].name, ir_.read(locals[i]));
}

void ExprChecker::refuse_pattern(const ast::Pattern& pattern) {
  if (pattern.kind == Kind::name) variables_.add(pattern.name, c_.invalid());
  for (const ast::Pattern& part : pattern.parts) refuse_pattern(part);
}

std::optional<ir::Bind> ExprChecker::bind(const ast::Pattern& pattern, ExprId value) {
  if (pattern.kind != Kind::name && pattern.kind != Kind::wildcard) {
    if (!c_.is_invalid(value)) {
      c_.diags.error("V76", pattern.span, "this pattern does not fit {}",
                     c_.describe(ir_.type_of(value)));
    }
    refuse_pattern(pattern);
    return std::nullopt;
  }
  const bool is_named = pattern.kind == Kind::name;
  if (is_named && is_untyped_constant(c_, value)) {
    variables_.add(pattern.name, value);
    return std::nullopt;
  }
  const ir::Bind bound =
      ir_.bind(is_named ? std::string{pattern.name.text} : "unused", with_default_type(c_, value));
  if (is_named) variables_.add(pattern.name, ir_.read(bound.local));
  return bound;
}

void ExprChecker::end_scope(std::size_t first) {
  const bool must_read =
      place_ == Place::function || place_ == Place::route || place_ == Place::pure_route;
  while (variables_.size() > first) {
    const Variable variable = variables_.pop();
    // After another error, the read may be in a part that was not checked.
    if (!must_read || variable.is_read || c_.diags.error_count() != errors_before_) continue;
    c_.diags.error("V51", variable.name.span, "`{}` is never read", variable.name.text)
        .help("use it, remove it, or name it `_`");
    ++errors_before_;
  }
}

}  // namespace cambrian::check
