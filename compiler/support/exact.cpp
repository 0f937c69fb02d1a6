#include "support/exact.h"

#include <boost/multiprecision/cpp_int.hpp>

namespace cambrian {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

struct Exact::Number {
  Big value;
};

namespace {

Big to_big(const Word& word, IntType type) {
  const Word size = type.magnitude(word);
  Big value = size.low();
  for (unsigned i = 1; i < Word::kLimbs && !size.fits_limb(); ++i) {
    value |= Big{size.limbs[i]} << (i * Word::kLimbBits);
  }
  return type.is_negative(word) ? -value : value;
}

}  // namespace

Exact::Exact(const Word& value, IntType type) : Exact(Number{to_big(value, type)}) {}
Exact::Exact(Number number) : number_(std::make_shared<const Number>(std::move(number))) {}

bool Exact::is_negative() const { return number_->value.sign() < 0; }
bool Exact::is_zero() const { return number_->value.is_zero(); }

bool Exact::fits(IntType type) const {
  if (bit_width() > type.bits || is_negative() != type.is_negative(word())) return false;
  return type.holds(word());
}

std::size_t Exact::bit_width() const { return is_zero() ? 0 : msb(abs(number_->value)) + 1; }

Word Exact::word() const {
  Big rest = abs(number_->value);
  Word size;
  for (std::uint64_t& limb : size.limbs) {
    limb = static_cast<std::uint64_t>(rest & ~std::uint64_t{0});
    rest >>= Word::kLimbBits;
  }
  return is_negative() ? -size : size;
}

std::string Exact::decimal() const { return number_->value.str(); }

Exact Exact::operator+(const Exact& other) const {
  return Exact(Number{number_->value + other.number_->value});
}
Exact Exact::operator-(const Exact& other) const {
  return Exact(Number{number_->value - other.number_->value});
}
Exact Exact::operator*(const Exact& other) const {
  return Exact(Number{number_->value * other.number_->value});
}
Exact Exact::operator/(const Exact& other) const {
  return Exact(Number{number_->value / other.number_->value});
}
Exact Exact::operator%(const Exact& other) const {
  return Exact(Number{number_->value % other.number_->value});
}
Exact Exact::operator&(const Exact& other) const {
  return Exact(Number{number_->value & other.number_->value});
}
Exact Exact::operator|(const Exact& other) const {
  return Exact(Number{number_->value | other.number_->value});
}
Exact Exact::operator^(const Exact& other) const {
  return Exact(Number{number_->value ^ other.number_->value});
}
Exact Exact::operator<<(unsigned count) const {
  return Exact(Number{number_->value * (Big{1} << count)});
}
Exact Exact::operator>>(unsigned count) const {
  const Big& value = number_->value;
  return Exact(Number{is_negative() ? -((-value - 1) >> count) - 1 : value >> count});
}

std::strong_ordering Exact::operator<=>(const Exact& other) const {
  return number_->value.compare(other.number_->value) <=> 0;
}

}  // namespace cambrian
