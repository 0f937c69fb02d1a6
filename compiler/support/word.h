#pragma once

#include <array>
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

  [[nodiscard]] constexpr std::uint64_t low() const { return limbs[0]; }
  [[nodiscard]] constexpr bool fits_limb() const { return (limbs[1] | limbs[2] | limbs[3]) == 0; }
  [[nodiscard]] constexpr bool is_zero() const { return low() == 0 && fits_limb(); }
  [[nodiscard]] constexpr bool top_bit() const { return (limbs[3] >> (kLimbBits - 1)) != 0; }
  /// The number of bits up to the highest one that is set.
  [[nodiscard]] unsigned bit_width() const;
  [[nodiscard]] std::string decimal() const;
  /// Lower-case digits without a prefix, padded with zeros to at least `width`.
  [[nodiscard]] std::string hex(unsigned width = 1) const;
};

constexpr bool operator==(const Word& a, const Word& b) {
  return ((a.limbs[0] ^ b.limbs[0]) | (a.limbs[1] ^ b.limbs[1]) | (a.limbs[2] ^ b.limbs[2]) |
          (a.limbs[3] ^ b.limbs[3])) == 0;
}

constexpr std::strong_ordering operator<=>(const Word& a, const Word& b) {
  if (a.limbs[3] != b.limbs[3]) return a.limbs[3] <=> b.limbs[3];
  if (a.limbs[2] != b.limbs[2]) return a.limbs[2] <=> b.limbs[2];
  if (a.limbs[1] != b.limbs[1]) return a.limbs[1] <=> b.limbs[1];
  return a.limbs[0] <=> b.limbs[0];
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

constexpr Word operator+(const Word& a, const Word& b) {
  Word sum;
  DoubleLimb carry = 0;
#pragma GCC unroll 4
  for (unsigned i = 0; i < Word::kLimbs; ++i) {
    carry += DoubleLimb{a.limbs[i]} + b.limbs[i];
    sum.limbs[i] = static_cast<std::uint64_t>(carry);
    carry >>= Word::kLimbBits;
  }
  return sum;
}

constexpr Word operator-(const Word& a, const Word& b) { return ~(~a + b); }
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
