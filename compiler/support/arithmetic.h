#pragma once

#include <cstdint>
#include <string>

#include "support/word.h"

/// The EVM's checked arithmetic at any integer type. Signed values are held sign-extended to 256
/// bits. They are at most 128 bits wide, so their sums and products are exact in a word.
namespace cambrian {

enum class Panic : std::uint8_t {
  none = 0,
  no_payload = 0x01,
  overflow = 0x11,
  zero_divisor = 0x12,
  out_of_bounds = 0x32,
};

struct IntType {
  std::uint16_t bits = Word::kBits;
  bool is_signed = false;

  bool operator==(const IntType&) const = default;

  [[nodiscard]] const Word& max() const { return low_mask(is_signed ? bits - 1U : bits); }
  [[nodiscard]] Word min() const { return is_signed ? ~max() : Word{}; }
  [[nodiscard]] bool is_negative(const Word& value) const { return is_signed && value.top_bit(); }
  /// Whether `value`, read with this type's signedness, is in range.
  [[nodiscard]] bool holds(const Word& value) const {
    return ((is_negative(value) ? ~value : value) & ~max()).is_zero();
  }
  /// Whether every value of `other` is in range.
  [[nodiscard]] bool covers(IntType other) const {
    return (is_signed || !other.is_signed) && other.max() <= max();
  }
  [[nodiscard]] bool less(const Word& a, const Word& b) const {
    return is_signed && a.top_bit() != b.top_bit() ? a.top_bit() : a < b;
  }
  /// The value in range that is congruent to `value`.
  [[nodiscard]] Word wrap(const Word& value) const {
    const Word kept = value & low_mask(bits);
    return kept > max() ? kept | ~max() : kept;
  }
  [[nodiscard]] Word magnitude(const Word& value) const {
    return is_negative(value) ? -value : value;
  }
  [[nodiscard]] std::string decimal(const Word& value) const {
    return (is_negative(value) ? "-" : "") + magnitude(value).decimal();
  }
};

/// A value, unless `panic` is set.
struct Checked {
  Word value;
  Panic panic = Panic::none;
};

inline Checked overflow_unless(bool fits, const Word& value) {
  return {.value = value, .panic = fits ? Panic::none : Panic::overflow};
}

inline Checked checked_add(IntType type, const Word& a, const Word& b) {
  const Word sum = a + b;
  return overflow_unless(type.holds(sum) && (type.is_signed || sum >= a), sum);
}

inline Checked checked_subtract(IntType type, const Word& a, const Word& b) {
  const Word difference = a - b;
  return overflow_unless(type.is_signed ? type.holds(difference) : b <= a, difference);
}

inline Checked checked_convert(IntType from, IntType to, const Word& value) {
  return overflow_unless(from.is_negative(value) == to.is_negative(value) && to.holds(value),
                         value);
}

Checked checked_multiply(IntType type, const Word& a, const Word& b);
/// Rounds toward zero.
Checked checked_divide(IntType type, const Word& a, const Word& b);
/// Has the sign of `a`.
Checked checked_remainder(IntType type, const Word& a, const Word& b);
/// The exact `a * b / d`, rounded toward zero, and what that leaves.
Checked checked_multiply_divide(IntType type, const Word& a, const Word& b, const Word& d);
Checked checked_multiply_remainder(IntType type, const Word& a, const Word& b, const Word& d);
Checked checked_power(IntType type, const Word& base, const Word& exponent);
Word shift_left(IntType type, const Word& a, const Word& count);
/// Rounds down.
Word shift_right(IntType type, const Word& a, const Word& count);

}  // namespace cambrian
