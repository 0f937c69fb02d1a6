#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cambrian {

__extension__ using DoubleLimb = unsigned __int128;

/// A 256-bit word. Arithmetic wraps and comparisons are unsigned.
struct Word {
  static constexpr unsigned kBits = 256;
  static constexpr unsigned kLimbs = 4;
  static constexpr unsigned kLimbBits = 64;

  std::array<std::uint64_t, kLimbs> limbs{};  ///< Least significant first.

  constexpr Word() = default;
  constexpr Word(std::uint64_t value) : limbs{value, 0, 0, 0} {}
  constexpr Word(std::uint64_t l0, std::uint64_t l1, std::uint64_t l2, std::uint64_t l3)
      : limbs{l0, l1, l2, l3} {}

  /// Reads digits of the given base, skipping `_`. Empty on any other character and on overflow.
  static std::optional<Word> parse(std::string_view digits, unsigned base);
  /// Of at most 32 bytes.
  static Word from_big_endian(std::string_view bytes);

  [[nodiscard]] constexpr std::uint64_t low() const { return limbs[0]; }
  [[nodiscard]] constexpr bool fits_limb() const { return (limbs[1] | limbs[2] | limbs[3]) == 0; }
  [[nodiscard]] constexpr bool is_zero() const { return low() == 0 && fits_limb(); }
  [[nodiscard]] constexpr bool top_bit() const { return (limbs[3] >> (kLimbBits - 1)) != 0; }
  /// The number of bits up to the highest one that is set.
  [[nodiscard]] constexpr unsigned bit_width() const {
    unsigned width = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < kLimbs; ++i) {
      const unsigned through = (i * kLimbBits) + static_cast<unsigned>(std::bit_width(limbs[i]));
      width = limbs[i] != 0 ? through : width;
    }
    return width;
  }
  [[nodiscard]] constexpr DoubleLimb lower_half() const {
    return DoubleLimb{limbs[1]} << kLimbBits | limbs[0];
  }
  [[nodiscard]] constexpr DoubleLimb upper_half() const {
    return DoubleLimb{limbs[3]} << kLimbBits | limbs[2];
  }
  [[nodiscard]] std::string big_endian() const;
  [[nodiscard]] std::string decimal() const;
  /// Lower-case digits without a prefix, padded with zeros to at least `width`.
  [[nodiscard]] std::string hex(unsigned width = 1) const;
};

constexpr bool operator==(const Word& a, const Word& b) {
  return ((a.limbs[0] ^ b.limbs[0]) | (a.limbs[1] ^ b.limbs[1]) | (a.limbs[2] ^ b.limbs[2]) |
          (a.limbs[3] ^ b.limbs[3])) == 0;
}

/// It has no branches, because none could be predicted on random words.
constexpr bool operator<(const Word& a, const Word& b) {
  const bool borrows = a.lower_half() < b.lower_half();
  return static_cast<int>(a.upper_half() < b.upper_half()) + static_cast<int>(borrows) >
         static_cast<int>(a.upper_half() > b.upper_half());
}
constexpr bool operator>(const Word& a, const Word& b) { return b < a; }
constexpr bool operator<=(const Word& a, const Word& b) { return !(b < a); }
constexpr bool operator>=(const Word& a, const Word& b) { return !(a < b); }
constexpr std::strong_ordering operator<=>(const Word& a, const Word& b) {
  return static_cast<int>(a > b) <=> static_cast<int>(a < b);
}

constexpr Word operator~(const Word& a) {
  return {~a.limbs[0], ~a.limbs[1], ~a.limbs[2], ~a.limbs[3]};
}
constexpr Word operator&(const Word& a, const Word& b) {
  return {a.limbs[0] & b.limbs[0], a.limbs[1] & b.limbs[1], a.limbs[2] & b.limbs[2],
          a.limbs[3] & b.limbs[3]};
}
constexpr Word operator|(const Word& a, const Word& b) { return ~(~a & ~b); }
constexpr Word operator^(const Word& a, const Word& b) { return (a | b) & ~(a & b); }

constexpr Word from_halves(DoubleLimb lower, DoubleLimb upper) {
  return {static_cast<std::uint64_t>(lower), static_cast<std::uint64_t>(lower >> Word::kLimbBits),
          static_cast<std::uint64_t>(upper), static_cast<std::uint64_t>(upper >> Word::kLimbBits)};
}

constexpr Word operator+(const Word& a, const Word& b) {
  const DoubleLimb lower = a.lower_half() + b.lower_half();
  return from_halves(
      lower, a.upper_half() + b.upper_half() + static_cast<unsigned>(lower < a.lower_half()));
}

constexpr Word operator-(const Word& a, const Word& b) {
  const bool borrows = a.lower_half() < b.lower_half();
  return from_halves(a.lower_half() - b.lower_half(),
                     a.upper_half() - b.upper_half() - static_cast<unsigned>(borrows));
}
constexpr Word operator-(const Word& a) { return Word{} - a; }

/// A count of 256 or more gives zero.
constexpr Word operator<<(const Word& a, unsigned count) {
  Word shifted;
  const unsigned whole = count / Word::kLimbBits;
  const unsigned part = count % Word::kLimbBits;
  for (unsigned i = whole; i < Word::kLimbs; ++i) {
    shifted.limbs[i] = a.limbs[i - whole] << part;
    if (part != 0 && i > whole) {
      shifted.limbs[i] |= a.limbs[i - whole - 1] >> (Word::kLimbBits - part);
    }
  }
  return shifted;
}

/// A count of 256 or more gives zero.
constexpr Word operator>>(const Word& a, unsigned count) {
  Word shifted;
  const unsigned whole = count / Word::kLimbBits;
  const unsigned part = count % Word::kLimbBits;
  for (unsigned i = whole; i < Word::kLimbs; ++i) {
    shifted.limbs[i - whole] = a.limbs[i] >> part;
    if (part != 0 && i + 1 < Word::kLimbs) {
      shifted.limbs[i - whole] |= a.limbs[i + 1] << (Word::kLimbBits - part);
    }
  }
  return shifted;
}

struct Product {
  Word low;
  bool overflowed = false;
};
Product multiply(const Word& a, const Word& b);
inline Word operator*(const Word& a, const Word& b) { return multiply(a, b).low; }

struct Division {
  Word quotient;
  Word remainder;
};
/// `divisor` must not be zero.
Division divide(const Word& dividend, const Word& divisor);

/// The word whose lowest `bits` bits are set, for `bits` up to 256.
inline const Word& low_mask(unsigned bits) {
  static constexpr auto kMasks = [] {
    std::array<Word, Word::kBits + 1> masks;
    for (unsigned i = 0; i <= Word::kBits; ++i) masks[i] = (Word{1} << i) - 1;
    return masks;
  }();
  return kMasks[bits];
}

}  // namespace cambrian
