#include "search/invert.h"

namespace cambrian::search {
namespace {

using ir::Op;

/// The result of unsigned arithmetic stops at the ends of a word. Signed numbers are too narrow to
/// come near them.
Word sum(IntType type, const Word& a, const Word& b) {
  return !type.is_signed && a + b < a ? ~Word{} : a + b;
}
Word difference(IntType type, const Word& a, const Word& b) {
  return !type.is_signed && a < b ? 0 : a - b;
}
Word product(IntType type, const Word& a, const Word& b) {
  const Product exact = multiply(a, b);
  return !type.is_signed && exact.overflowed ? ~Word{} : exact.low;
}

/// It is rounded toward zero or away from it.
Word quotient(IntType type, const Word& a, const Word& b, bool rounds_away) {
  if (b.is_zero()) return a;
  const Division parts = divide(type.magnitude(a), type.magnitude(b));
  const Word size = rounds_away && !parts.remainder.is_zero() ? parts.quotient + 1 : parts.quotient;
  return type.is_negative(a) != type.is_negative(b) ? -size : size;
}

/// Solves `x * factor == target` modulo a power of two.
Word wrapped_quotient(IntType type, Word target, Word factor) {
  if (factor.is_zero()) return target;
  while (factor.low() % 2 == 0) {
    factor = factor >> 1U;
    target = target >> 1U;
  }
  // Newton's iteration doubles the number of right bits.
  Word inverse = factor;
  for (unsigned right = 3; right < type.bits; right *= 2)
    inverse = inverse * (2 - (factor * inverse));
  return type.wrap(target * inverse);
}

Word dividend(IntType type, const Word& a, const Word& b, const Word& target, Dice& dice) {
  const Word size = type.magnitude(b);
  if (size.is_zero()) return a;
  const std::uint64_t pick = dice.below(3);
  const Word rest =
      pick == 0 ? Word{} : divide(pick == 1 ? size - 1 : type.magnitude(a), size).remainder;
  const Word whole = product(type, target, b);
  return type.is_negative(whole) ? whole - rest : sum(type, whole, rest);
}

Word with_remainder(IntType type, const Word& a, const Word& b, const Word& target, Dice& dice) {
  const Word size = type.magnitude(b);
  if (size.is_zero()) return a;
  Word whole = type.magnitude(a) - divide(type.magnitude(a), size).remainder;
  const std::uint64_t pick = dice.below(6);
  if (pick == 0) whole = sum({}, whole, size);
  if (pick == 1) whole = difference({}, whole, size);
  const Word found = sum({}, whole, std::min(type.magnitude(target), size - 1));
  return type.is_negative(target) ? -found : found;
}

Word shifted_back(const Term& term, bool is_left, const Word& a, const Word& b,
                  const Word& target) {
  const bool goes_up = term.op == Op::shift_left;
  if (!is_left) {
    const unsigned from = term.type.magnitude(a).bit_width();
    const unsigned to = term.type.magnitude(target).bit_width();
    return goes_up ? difference({}, to, from) : difference({}, from, to);
  }
  if (b >= term.type.bits) return a;
  const auto count = static_cast<unsigned>(b.low());
  if (goes_up) return shift_right(term.type, target, b);
  const bool fits = term.type.is_signed || target.bit_width() + count <= Word::kBits;
  return fits ? target << count | (a & low_mask(count)) : ~Word{};
}

}  // namespace

Word invert(const Term& term, bool is_left, const Word& a, const Word& b, const Word& target,
            Dice& dice) {
  const IntType type = term.type;
  const Word& own = is_left ? a : b;
  const Word& other = is_left ? b : a;
  switch (term.op) {
    case Op::add: return difference(type, target, other);
    case Op::subtract: return is_left ? sum(type, target, b) : difference(type, a, target);
    case Op::multiply: return quotient(type, target, other, dice.one_in(2));
    case Op::divide:
      if (is_left) return dividend(type, a, b, target, dice);
      return target.is_zero() ? a + 1 : quotient(type, a, target, false);
    case Op::remainder: return is_left ? with_remainder(type, a, b, target, dice) : a - target;
    case Op::wrapping_add: return type.wrap(target - other);
    case Op::wrapping_subtract: return type.wrap(is_left ? target + b : a - target);
    case Op::wrapping_multiply: return wrapped_quotient(type, target, other);
    case Op::bit_and: return (own & ~other) | target;
    case Op::bit_or: return (own & other & target) | (target & ~other);
    case Op::bit_xor: return target ^ other;
    default: return shifted_back(term, is_left, a, b, target);
  }
}

std::optional<Word> find_factor(const Word& product, unsigned cofactor_bits, Dice& dice) {
  constexpr std::uint64_t kTrials = 64;
  constexpr unsigned kFarthestBits = 16;
  const Word least = (product >> cofactor_bits) + 1;
  if (product.upper_half() != 0 || !least.fits_limb()) return std::nullopt;
  const std::uint64_t first = least.low() + (dice.one_in(2) ? 0 : dice.below(1U << kFarthestBits));
  std::optional<Word> found;
  std::uint64_t count = 0;
  for (std::uint64_t factor = first; factor - first < kTrials && factor != 0; ++factor) {
    if (product.lower_half() % factor == 0 && dice.one_in(++count)) found = factor;
  }
  return found;
}

}  // namespace cambrian::search
