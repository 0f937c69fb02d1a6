#include "check/expressions.h"

namespace cambrian::check {

using ir::Op;

ExprId without_lets(const ir::Module& ir, ExprId value, Bindings& out) {
  for (; ir[value].as<ir::Let>() != nullptr; value = ir[value].operands[1]) {
    out.push_back({.local = ir[value].as<ir::Let>()->local, .value = ir[value].operands[0]});
  }
  return value;
}

bool is_lookup(const ir::Module& ir, ExprId value) {
  const ir::Expr& choice = ir[value];
  if (choice.as<ir::Branch>() == nullptr || ir[choice.type].kind != ir::TypeKind::option ||
      !ir[choice.operands[2]].is_zero() || ir[choice.operands[1]].as<ir::Construct>() == nullptr) {
    return false;
  }
  const ir::Expr& test = ir[choice.operands[0]];
  const ir::Expr& payload = ir[ir[choice.operands[1]].operands[0]];
  // Only `get` uses one and the same expression in both.
  if (payload.is(Op::map_get)) return test.is(Op::map_has) && test.operands == payload.operands;
  return payload.is(Op::index) && test.is(Op::less) && test.operands[0] == payload.operands[1];
}

ExprId has_variant(ir::Module& ir, ExprId value, std::size_t variant, Span span) {
  if (!is_lookup(ir, value)) return ir.add(ir::HasVariant{variant}, {value}, ir::kBool, span);
  const ExprId is_present = ir[value].operands[0];
  return variant == ir::kSome ? is_present : ir.primitive(Op::logical_not, {is_present}, span);
}

ExprId payload_of(ir::Module& ir, ExprId value, std::size_t field, Span span) {
  return is_lookup(ir, value) ? ir[ir[value].operands[1]].operands[0]
                              : ir.project(value, field, span);
}

ExprId ExprChecker::option_method(ExprId option, const ast::MethodCall& e, Span span, Hint slot) {
  const std::string_view name = e.method.text;
  const bool has_fallback = name == "unwrap_or";
  std::optional<ir::Exprs> given;
  if (has_fallback && e.arguments.size() == 1 && c_.type_of(option).is_partial) {
    // The fallback, or else the slot, tells the type of the payload.
    ir::Exprs both{option, ir_.some(result_of(e.arguments[0], slot))};
    if (unify_fully(c_, both, span) == ir::kInvalid) return c_.invalid();
    option = both[0];
    given = ir_[both[1]].operands;
  } else if (option = typed(option); !c_.is_invalid(option)) {
    given = arguments(e.arguments, std::vector(has_fallback ? 1 : 0, c_.type_of(option).value),
                      e.method, call_codes());
  }
  if (!given) return c_.invalid();
  if (name == "unwrap") return ir_.primitive(Op::unwrap, {option}, span);
  Bindings bindings;
  option = without_lets(ir_, option, bindings);
  if (!has_fallback) {
    return ir_.let(bindings,
                   has_variant(ir_, option, name == "is_some" ? ir::kSome : ir::kNone, span));
  }
  ExprId fallback = given->front();
  const ExprId payload = payload_of(ir_, option, 0, span);
  // Where there is no payload, reading it gives the default, unless that is out of bounds.
  if (ir_[fallback].is_zero() && !ir_[payload].is(Op::index)) return ir_.let(bindings, payload);
  if (!is_lookup(ir_, option)) option = share(option, "option", bindings);
  if (ir_[fallback].facts.may_fail()) fallback = share(fallback, "otherwise", bindings);
  return ir_.let(bindings, ir_.branch(has_variant(ir_, option, ir::kSome, span),
                                      payload_of(ir_, option, 0, span), fallback, span));
}

}  // namespace cambrian::check
