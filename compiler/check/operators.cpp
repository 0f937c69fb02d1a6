#include "check/expressions.h"
#include "ir/verify.h"

namespace cambrian::check {
namespace {

using ir::Op;
using ir::TypeKind;

/// Folding is exact, so it needs a bound of its own.
constexpr unsigned kWidestConstant = 4096;

Op core_op(ast::BinaryOp op) {
  static_assert(index_of(ast::BinaryOp::logical_or) == index_of(Op::logical_or) &&
                    index_of(ast::BinaryOp::equal) == index_of(Op::equal),
                "both list the operators in one order");
  return static_cast<Op>(op);
}

bool takes(Op op, TypeKind kind) {
  const bool is_bitwise = op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
  return kind == TypeKind::integer || kind == TypeKind::untyped_integer ||
         kind == TypeKind::unknown || (is_bitwise && kind == TypeKind::fixed_bytes);
}

ExprId wrong_operand(Context& c, Op op, TypeId type, Span span) {
  const bool is_option = c.ir[type].kind == TypeKind::option && !ir::is_comparison(op);
  Diagnostic& error =
      c.diags.error(is_option ? Code{"V65"} : Code{"V76"}, span, "`{}` does not apply to {}",
                    ir::spelling(op), c.describe(type));
  if (is_option) error.help("take its payload with `match`, `unwrap_or` or `unwrap`");
  if (type == ir::kString && op == Op::add) error.help("join texts with `std::str::format`");
  if (type == ir::kBool && (op == Op::bit_and || op == Op::bit_or)) {
    error.help("comparisons bind tighter than `&` and `|`; use parentheses, or `&&` and `||`");
  }
  return c.invalid();
}

/// Empty for an operator that acts at the final type.
std::optional<Exact> exactly(Op op, const Exact& a, const Exact& b) {
  const auto count = [&] {
    return static_cast<unsigned>(std::min(b, Exact(kWidestConstant + 1)).word().low());
  };
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::remainder: return a % b;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return a << count();
    case Op::shift_right: return a >> count();
    default: return std::nullopt;
  }
}

/// Empty unless both operands are untyped constants.
std::optional<ExprId> fold(Context& c, Op op, ExprId left, ExprId right, Span span) {
  if (c.ir.type_of(left) != ir::kUntyped || c.ir.type_of(right) != ir::kUntyped)
    return std::nullopt;
  const std::optional<Exact> a = integer_constant(c, left);
  const std::optional<Exact> b = integer_constant(c, right);
  if (!a || !b || ((op == Op::shift_left || op == Op::shift_right) && b->is_negative())) {
    return std::nullopt;
  }
  if ((op == Op::divide || op == Op::remainder) && b->is_zero()) {
    c.diags.error("V77", span, "this constant divides by zero");
    return c.invalid();
  }
  const std::optional<Exact> result = exactly(op, *a, *b);
  if (!result) return std::nullopt;
  if (result->bit_width() <= kWidestConstant) return untyped_constant(c, *result, span);
  c.diags.error("V73", span, "this constant is more than {} bits wide", kWidestConstant);
  return c.invalid();
}

ExprId shift(Context& c, Op op, ExprId value, ExprId count, Span span) {
  if (c.ir.type_of(count) == ir::kUntyped)
    count = coerce(c, count, {.type = ir::kU256, .code = "V77"});
  if (c.is_invalid(count)) return count;
  if (!c.ir[c.ir.type_of(count)].number.is_signed) return c.ir.primitive(op, {value, count}, span);
  c.diags.error("V69", c.ir[count].span, "the count of a shift must be unsigned")
      .help("convert it with `as`");
  return c.invalid();
}

ExprId arithmetic(Context& c, Op op, ir::Exprs operands, Span op_span, Span span) {
  for (const ExprId operand : operands) {
    if (c.is_invalid(operand)) return operand;
    if (!takes(op, c.kind_of(operand))) return wrong_operand(c, op, c.ir.type_of(operand), op_span);
  }
  if (const auto folded = fold(c, op, operands[0], operands[1], span)) return *folded;
  if (op == Op::shift_left || op == Op::shift_right)
    return shift(c, op, operands[0], operands[1], span);
  if (unify(c, operands, op_span) == ir::kInvalid) return c.invalid();
  return c.ir.primitive(op, std::move(operands), span);
}

ExprId comparison(Context& c, Op op, ir::Exprs operands, Span op_span, Span span) {
  const TypeId type = unify_fully(c, operands, op_span);
  if (type == ir::kInvalid) return c.invalid();
  const bool is_ordering = op != Op::equal && op != Op::unequal;
  if (!ir::is_comparable(c.ir, type) ||
      (is_ordering && (!c.ir[type].is_word() || type == ir::kBool))) {
    return wrong_operand(c, op, type, op_span);
  }
  return c.ir.primitive(op, std::move(operands), span);
}

/// A comparison with a variant that has no payload needs only the other side's tag.
ExprId as_variant_test(ir::Module& ir, ExprId id) {
  const ir::Expr& test = ir[id];
  if (!test.is_comparison() || !ir[ir.type_of(test.operands[0])].has_tag()) return id;
  const ir::Expr& known = ir[test.operands[1]];
  const auto* const built = known.as<ir::Construct>();
  const std::size_t variant = built == nullptr ? 0 : built->variant;
  if ((built == nullptr && !known.is_zero()) || !ir[known.type].payload(variant).empty()) return id;
  Bindings bindings;
  const ExprId tested = without_lets(ir, test.operands[0], bindings);
  const ExprId has = has_variant(ir, tested, variant, test.span);
  return ir.let(bindings,
                test.is(Op::equal) ? has : ir.primitive(Op::logical_not, {has}, test.span));
}

bool is_empty_text(const ast::Expr* expr) {
  const auto* const text = std::get_if<ast::Text>(&expr->node);
  return text != nullptr && text->undecoded.empty();
}

}  // namespace

ExprId ExprChecker::on(const ast::Unary& e, Span span) {
  if (e.op == ast::UnaryOp::negate) {
    return arithmetic(c_, Op::subtract, {ir_.literal(ir::kUntyped, 0, span), infer(e.operand)},
                      span, span);
  }
  const ExprId operand = check(e.operand, {.type = ir::kBool, .code = "V76"});
  return c_.is_invalid(operand) ? operand : ir_.primitive(Op::logical_not, {operand}, span);
}

ExprId ExprChecker::on(const ast::Binary& e, Span span) {
  const Op op = core_op(e.op);
  if (op == Op::logical_and || op == Op::logical_or) {
    const Slot truth{.type = ir::kBool, .code = "V76"};
    const ExprId left = check(e.left, truth);
    const ExprId right = check(e.right, truth);
    return c_.is_invalid(left) || c_.is_invalid(right) ? c_.invalid()
                                                       : ir_.primitive(op, {left, right}, span);
  }
  if (!ir::is_comparison(op))
    return arithmetic(c_, op, {infer(e.left), infer(e.right)}, e.op_span, span);
  const ir::Exprs sides{infer(e.left), infer(e.right)};
  // Whatever type the accumulator turns out to have, this is a `bool`.
  if (is_probing && !c_.any_invalid(sides)) return ir_.truth(true, span);
  if ((is_empty_text(e.left) && c_.kind_of(sides[1]) == TypeKind::address) ||
      (is_empty_text(e.right) && c_.kind_of(sides[0]) == TypeKind::address)) {
    c_.diags.error("V20", span, "an address cannot be compared with text")
        .help("the zero address is `0`");
    return c_.invalid();
  }
  const ExprId compared = comparison(c_, op, sides, e.op_span, span);
  // A test that fails shows both sides.
  return place_ == Place::test ? compared : as_variant_test(ir_, compared);
}

}  // namespace cambrian::check
