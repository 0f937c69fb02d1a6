#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <string>

#include "support/arithmetic.h"

namespace cambrian {

/// An unbounded integer, for constants that have no type yet. It keeps Boost out of other files.
class Exact {
 public:
  explicit Exact(const Word& value, IntType type = {});

  [[nodiscard]] bool is_negative() const;
  [[nodiscard]] bool is_zero() const;
  [[nodiscard]] bool fits(IntType type) const;
  [[nodiscard]] std::size_t bit_width() const;
  /// The low 256 bits, in two's complement.
  [[nodiscard]] Word word() const;
  [[nodiscard]] std::string decimal() const;

  Exact operator+(const Exact& other) const;
  Exact operator-(const Exact& other) const;
  Exact operator*(const Exact& other) const;
  Exact operator/(const Exact& other) const;
  Exact operator%(const Exact& other) const;
  Exact operator&(const Exact& other) const;
  Exact operator|(const Exact& other) const;
  Exact operator^(const Exact& other) const;
  Exact operator<<(unsigned count) const;
  Exact operator>>(unsigned count) const;
  std::strong_ordering operator<=>(const Exact& other) const;

 private:
  struct Number;
  explicit Exact(Number number);

  std::shared_ptr<const Number> number_;
};

}  // namespace cambrian
