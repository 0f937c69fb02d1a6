#include "strength/tautologies.h"

#include "ir/walk.h"

namespace cambrian::strength {
namespace {

using ir::ExprId;
using ir::Op;
using Truth = std::optional<bool>;

struct Interval {
  Word low;
  Word high;
};

Interval interval_of(const ir::Module& ir, ExprId id) {
  if (const std::optional<Word> known = ir.known_word(id)) return {*known, *known};
  const ir::Expr& expr = ir[id];
  const IntType number = ir[expr.type].number;
  if (expr.is(Op::convert) && number.covers(ir[ir.type_of(expr.operands[0])].number)) {
    return interval_of(ir, expr.operands[0]);
  }
  if (!number.is_signed && expr.is(Op::bit_and)) {
    return {0, std::min(interval_of(ir, expr.operands[0]).high,
                        interval_of(ir, expr.operands[1]).high)};
  }
  if (!number.is_signed && expr.is(Op::remainder)) {
    return {0, std::max(interval_of(ir, expr.operands[1]).high, Word{1}) - 1};
  }
  return {number.min(), ir.max_of(expr.type)};
}

Truth negated(Truth truth) { return truth ? Truth{!*truth} : std::nullopt; }

Truth is_less(IntType number, const Interval& a, const Interval& b) {
  if (number.less(a.high, b.low)) return true;
  return number.less(a.low, b.high) ? std::nullopt : Truth{false};
}

Truth compared(const ir::Module& ir, Op op, ExprId left, ExprId right) {
  if (ir::same_expression(ir, left, right)) {
    return op == Op::equal || op == Op::less_equal || op == Op::greater_equal;
  }
  const ir::Type& type = ir[ir.type_of(left)];
  // Comparing a constant with a number guards the constant's definition.
  if (!type.is_word() || (ir.known_word(left) && ir.known_word(right))) return std::nullopt;
  const Interval a = interval_of(ir, left);
  const Interval b = interval_of(ir, right);
  const Truth less = is_less(type.number, a, b);
  const Truth greater = is_less(type.number, b, a);
  if (op == Op::less || op == Op::greater_equal) return op == Op::less ? less : negated(less);
  if (op == Op::greater || op == Op::less_equal) {
    return op == Op::greater ? greater : negated(greater);
  }
  return less == true || greater == true ? Truth{op == Op::unequal} : std::nullopt;
}

bool contradicts(const ir::Module& ir, const ir::Expr& a, ExprId other) {
  const ir::Expr& b = ir[other];
  if (a.is(Op::logical_not)) return ir::same_expression(ir, a.operands[0], other);
  return a.is_comparison() && b.is(ir::opposite(a.as<ir::Primitive>()->op)) &&
         ir::same_expressions(ir, a.operands, b.operands);
}

Truth truth_of(const ir::Module& ir, ExprId id) {
  const ir::Expr& expr = ir[id];
  const auto operand = [&](std::size_t i) { return truth_of(ir, expr.operands[i]); };
  if (expr.as<ir::Literal>() != nullptr) return !expr.is_zero();
  if (expr.as<ir::Let>() != nullptr) return operand(1);
  if (expr.as<ir::Branch>() != nullptr) {
    const Truth then = operand(1);
    return then == operand(2) ? then : std::nullopt;
  }
  if (expr.is(Op::logical_not)) return negated(operand(0));
  if (expr.is_comparison()) {
    return compared(ir, expr.as<ir::Primitive>()->op, expr.operands[0], expr.operands[1]);
  }
  if (!expr.is(Op::logical_and) && !expr.is(Op::logical_or)) return std::nullopt;
  const bool decisive = expr.is(Op::logical_or);
  const Truth left = operand(0);
  const Truth right = operand(1);
  if (left == decisive || right == decisive ||
      contradicts(ir, ir[expr.operands[0]], expr.operands[1]) ||
      contradicts(ir, ir[expr.operands[1]], expr.operands[0])) {
    return decisive;
  }
  return left && right ? left : std::nullopt;
}

}  // namespace

bool cannot_be_false(const ir::Module& ir, ExprId condition) {
  return truth_of(ir, condition) == true;
}

}  // namespace cambrian::strength
