#include "support/word.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace cambrian {
namespace {

constexpr unsigned kLimbBits = Word::kLimbBits;

std::uint64_t low_half(DoubleLimb value) { return static_cast<std::uint64_t>(value); }
std::uint64_t high_half(DoubleLimb value) { return low_half(value >> kLimbBits); }

unsigned used_limbs(const Word& word) { return (word.bit_width() + kLimbBits - 1) / kLimbBits; }

Division divide_by_limb(const Word& dividend, std::uint64_t divisor) {
  Word quotient;
  std::uint64_t rest = 0;
  for (unsigned i = used_limbs(dividend); i-- > 0;) {
    const DoubleLimb part = DoubleLimb{rest} << kLimbBits | dividend.limbs[i];
    quotient.limbs[i] = low_half(part / divisor);
    rest = low_half(part) - (quotient.limbs[i] * divisor);
  }
  return {.quotient = quotient, .remainder = rest};
}

}  // namespace

std::optional<Word> Word::parse(std::string_view digits, unsigned base) {
  if (digits.empty()) return std::nullopt;
  Word value;
  for (const char& c : digits) {
    if (c == '_') continue;
    std::uint64_t digit = 0;
    if (std::from_chars(&c, &c + 1, digit, static_cast<int>(base)).ec != std::errc{}) {
      return std::nullopt;
    }
    const Product scaled = multiply(value, base);
    value = scaled.low + digit;
    if (scaled.overflowed || value < scaled.low) return std::nullopt;
  }
  return value;
}

Word Word::from_big_endian(std::string_view bytes) {
  Word word;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::uint64_t byte = static_cast<unsigned char>(bytes[bytes.size() - 1 - i]);
    word.limbs[i / 8] |= byte << (i % 8 * 8);
  }
  return word;
}

std::string Word::big_endian() const {
  std::string bytes(kBits / 8, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[bytes.size() - 1 - i] = static_cast<char>(limbs[i / 8] >> (i % 8 * 8));
  }
  return bytes;
}

std::string Word::decimal() const {
  if (fits_limb()) return fmt::to_string(low());
  constexpr std::uint64_t kNineteenDigits = 10'000'000'000'000'000'000U;
  const Division split = divide_by_limb(*this, kNineteenDigits);
  return fmt::format("{}{:019}", split.quotient.decimal(), split.remainder.low());
}

std::string Word::hex(unsigned width) const {
  const std::string all =
      fmt::format("{:016x}{:016x}{:016x}{:016x}", limbs[3], limbs[2], limbs[1], limbs[0]);
  return all.substr(all.size() - std::max(width, (bit_width() + 3) / 4));
}

Product multiply(const Word& a, const Word& b) {
  Product product;
  const unsigned b_limbs = used_limbs(b);
  for (unsigned i = 0; i < Word::kLimbs; ++i) {
    if (a.limbs[i] == 0) continue;
    std::uint64_t carry = 0;
    for (unsigned j = 0; i + j < Word::kLimbs; ++j) {
      const DoubleLimb sum =
          (DoubleLimb{a.limbs[i]} * b.limbs[j]) + product.low.limbs[i + j] + carry;
      product.low.limbs[i + j] = low_half(sum);
      carry = high_half(sum);
    }
    product.overflowed = product.overflowed || carry != 0 || i + b_limbs > Word::kLimbs;
  }
  return product;
}

Division divide(const Word& dividend, const Word& divisor) {
  if (divisor.fits_limb()) return divide_by_limb(dividend, divisor.low());
  // Each round divides the leading bits of the rest by the divisor's leading 63 bits, rounded up.
  // That never overestimates, and it removes about 60 bits of the quotient.
  const unsigned divisor_shift = divisor.bit_width() - (kLimbBits - 1);
  const std::uint64_t leading = (divisor >> divisor_shift).low() + 1;
  Division result{.remainder = dividend};
  while (result.remainder >= divisor) {
    const unsigned width = result.remainder.bit_width();
    const unsigned kept = (2 * kLimbBits) - 3;
    const unsigned shift = std::max(divisor_shift, width > kept ? width - kept : 0);
    const Word top = result.remainder >> shift;
    const std::uint64_t guess =
        low_half((DoubleLimb{top.limbs[1]} << kLimbBits | top.limbs[0]) / leading);
    const Word step = Word{std::max<std::uint64_t>(guess, 1)} << (shift - divisor_shift);
    result.quotient = result.quotient + step;
    result.remainder = result.remainder - step * divisor;
  }
  return result;
}

}  // namespace cambrian
