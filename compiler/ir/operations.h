#pragma once

#include <stdexcept>

#include "ir/value.h"

namespace cambrian::ir {

/// The meaning of the operators from `add` to `greater_equal`, where `type` is that of `a`.
/// Constant evaluation and the engine both come here.
[[gnu::always_inline]] inline Checked compute(Op op, IntType type, const Word& a, const Word& b) {
  const auto truth = [](bool holds) { return Checked{.value = holds ? 1U : 0U}; };
  switch (op) {
    case Op::add: return checked_add(type, a, b);
    case Op::subtract: return checked_subtract(type, a, b);
    case Op::multiply: return checked_multiply(type, a, b);
    case Op::divide: return checked_divide(type, a, b);
    case Op::remainder: return checked_remainder(type, a, b);
    case Op::wrapping_add: return {.value = type.wrap(a + b)};
    case Op::wrapping_subtract: return {.value = type.wrap(a - b)};
    case Op::wrapping_multiply: return {.value = type.wrap(a * b)};
    case Op::bit_and: return {.value = a & b};
    case Op::bit_or: return {.value = a | b};
    case Op::bit_xor: return {.value = a ^ b};
    case Op::shift_left: return {.value = shift_left(type, a, b)};
    case Op::shift_right: return {.value = shift_right(type, a, b)};
    case Op::equal: return truth(a == b);
    case Op::unequal: return truth(a != b);
    case Op::less: return truth(type.less(a, b));
    case Op::less_equal: return truth(!type.less(b, a));
    case Op::greater: return truth(type.less(b, a));
    case Op::greater_equal: return truth(!type.less(a, b));
    default: throw std::logic_error("not an operator on two words");
  }
}

/// A value, unless `panic` is set.
struct Computed {
  Value value;
  Panic panic = Panic::none;
};

/// The meaning of a primitive at any types, given the values of its operands. Left out are `&&`,
/// `||` and `range`, which do not evaluate like that, and the two that read the world.
Computed compute(const Module& ir, const Expr& primitive, std::vector<Value> operands);

}  // namespace cambrian::ir
