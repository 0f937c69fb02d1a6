#include "support/arithmetic.h"

namespace cambrian {
namespace {

unsigned shift_count(const Word& count) {
  return count < Word::kBits ? static_cast<unsigned>(count.low()) : Word::kBits;
}

}  // namespace

Checked checked_multiply(IntType type, const Word& a, const Word& b) {
  const Product product = multiply(a, b);
  return overflow_unless(type.holds(product.low) && (type.is_signed || !product.overflowed),
                         product.low);
}

Checked checked_divide(IntType type, const Word& a, const Word& b) {
  if (b.is_zero()) return {.panic = Panic::zero_divisor};
  const Word size = divide(type.magnitude(a), type.magnitude(b)).quotient;
  const Word quotient = type.is_negative(a) == type.is_negative(b) ? size : -size;
  return overflow_unless(type.holds(quotient), quotient);
}

Checked checked_remainder(IntType type, const Word& a, const Word& b) {
  if (b.is_zero()) return {.panic = Panic::zero_divisor};
  const Word size = divide(type.magnitude(a), type.magnitude(b)).remainder;
  return {.value = type.is_negative(a) ? -size : size};
}

Word shift_left(IntType type, const Word& a, const Word& count) {
  return type.wrap(a << shift_count(count));
}

Word shift_right(IntType type, const Word& a, const Word& count) {
  return type.is_negative(a) ? ~(~a >> shift_count(count)) : a >> shift_count(count);
}

}  // namespace cambrian
