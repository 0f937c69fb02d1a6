#include "support/arithmetic.h"

#include "support/exact.h"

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

Checked checked_multiply_divide(IntType type, const Word& a, const Word& b, const Word& d) {
  if (d.is_zero()) return {.panic = Panic::zero_divisor};
  const Product product = multiply(a, b);
  if (type.is_signed || !product.overflowed) return checked_divide(type, product.low, d);
  const Exact quotient = Exact(a) * Exact(b) / Exact(d);
  return overflow_unless(quotient.fits(type), quotient.word());
}

Checked checked_multiply_remainder(IntType type, const Word& a, const Word& b, const Word& d) {
  const Product product = multiply(a, b);
  if (type.is_signed || !product.overflowed || d.is_zero()) {
    return checked_remainder(type, product.low, d);
  }
  return {.value = (Exact(a) * Exact(b) % Exact(d)).word()};
}

Checked checked_power(IntType type, const Word& base, const Word& exponent) {
  Checked result{.value = 1};
  // From the top bit down, no step is larger than the result.
  for (unsigned bit = exponent.bit_width(); bit-- > 0 && result.panic == Panic::none;) {
    result = checked_multiply(type, result.value, result.value);
    if (result.panic == Panic::none && ((exponent >> bit).low() & 1U) != 0) {
      result = checked_multiply(type, result.value, base);
    }
  }
  return result;
}

Word shift_left(IntType type, const Word& a, const Word& count) {
  return type.wrap(a << shift_count(count));
}

Word shift_right(IntType type, const Word& a, const Word& count) {
  return type.is_negative(a) ? ~(~a >> shift_count(count)) : a >> shift_count(count);
}

}  // namespace cambrian
