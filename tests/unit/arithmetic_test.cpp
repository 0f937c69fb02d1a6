#include <gtest/gtest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <random>

#include "ir/operations.h"
#include "support/exact.h"

namespace cambrian {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;
using ir::Op;

constexpr int kRounds = 20'000;

Big power_of_two(unsigned bits) { return Big{1} << bits; }

Big to_big(const Word& word, IntType type = {}) {
  Big value;
  for (std::size_t i = Word::kLimbs; i-- > 0;) value = (value << Word::kLimbBits) + word.limbs[i];
  return type.is_signed && word.top_bit() ? value - power_of_two(Word::kBits) : value;
}

/// Limbs are often all zeros or all ones, which is where carries and estimates go wrong.
Word random_word(std::mt19937_64& random) {
  Word word;
  for (std::uint64_t& limb : word.limbs) {
    const std::array<std::uint64_t, 6> limbs{
        0, 1, ~std::uint64_t{0}, std::uint64_t{1} << 63U, random(), random()};
    limb = limbs[random() % limbs.size()];
  }
  return random() % 2 == 0 ? word : word >> static_cast<unsigned>(random() % Word::kBits);
}

TEST(Word, AgreesWithBoost) {
  std::mt19937_64 random(1);
  const Big modulus = power_of_two(Word::kBits);
  for (int round = 0; round < kRounds; ++round) {
    const Word a = random_word(random);
    const Word b = random_word(random);
    const Big x = to_big(a);
    const Big y = to_big(b);
    const auto count = static_cast<unsigned>(random() % 300);
    SCOPED_TRACE(a.hex() + " " + b.hex());
    ASSERT_EQ(to_big(a + b), (x + y) % modulus);
    ASSERT_EQ(to_big(a - b), (x + modulus - y) % modulus);
    ASSERT_EQ(to_big(a * b), x * y % modulus);
    ASSERT_EQ(multiply(a, b).overflowed, x * y >= modulus);
    ASSERT_EQ(to_big(a & b), x & y);
    ASSERT_EQ(to_big(a | b), x | y);
    ASSERT_EQ(to_big(a ^ b), x ^ y);
    ASSERT_EQ(to_big(a << count), (x << count) % modulus);
    ASSERT_EQ(to_big(a >> count), x >> count);
    ASSERT_EQ(a < b, x < y);
    ASSERT_EQ(a.decimal(), x.str());
    ASSERT_EQ(Word::parse(a.decimal(), 10), a);
    ASSERT_EQ(Word::parse(a.hex(), 16), a);
    if (b.is_zero()) continue;
    ASSERT_EQ(to_big(divide(a, b).quotient), x / y);
    ASSERT_EQ(to_big(divide(a, b).remainder), x % y);
  }
}

TEST(Word, RefusesWhatIsNoNumber) {
  EXPECT_FALSE(Word::parse(power_of_two(Word::kBits).str(), 10));
  EXPECT_FALSE(Word::parse("12a", 10));
  EXPECT_FALSE(Word::parse("-1", 10));
  EXPECT_FALSE(Word::parse("", 10));
}

class Oracle {
 public:
  explicit Oracle(IntType type)
      : modulus_(power_of_two(type.bits)),
        min_(type.is_signed ? -modulus_ / 2 : 0),
        bits_(type.bits) {}

  [[nodiscard]] bool holds(const Big& x) const { return x >= min_ && x < min_ + modulus_; }

  /// The exact result, which may not fit. Empty for a zero divisor.
  [[nodiscard]] std::optional<Big> result(Op op, const Big& x, const Big& y) const {
    const auto count = [&] { return static_cast<unsigned>(std::min(y, Big{bits_})); };
    switch (op) {
      case Op::add: return x + y;
      case Op::subtract: return x - y;
      case Op::multiply: return x * y;
      case Op::divide: return y == 0 ? std::nullopt : std::optional{x / y};
      case Op::remainder: return y == 0 ? std::nullopt : std::optional{x % y};
      case Op::wrapping_add: return wrap(x + y);
      case Op::wrapping_subtract: return wrap(x - y);
      case Op::wrapping_multiply: return wrap(x * y);
      case Op::bit_and: return x & y;
      case Op::bit_or: return x | y;
      case Op::bit_xor: return x ^ y;
      case Op::shift_left: return wrap(x * power_of_two(count()));
      case Op::shift_right:
        return (x - floor_modulo(x, power_of_two(count()))) / power_of_two(count());
      case Op::equal: return x == y ? 1 : 0;
      case Op::unequal: return x != y ? 1 : 0;
      case Op::less: return x < y ? 1 : 0;
      case Op::less_equal: return x <= y ? 1 : 0;
      case Op::greater: return x > y ? 1 : 0;
      default: return x >= y ? 1 : 0;
    }
  }

 private:
  static Big floor_modulo(const Big& x, const Big& m) { return ((x % m) + m) % m; }
  [[nodiscard]] Big wrap(const Big& x) const { return floor_modulo(x - min_, modulus_) + min_; }

  Big modulus_;
  Big min_;
  unsigned bits_;
};

IntType random_type(std::mt19937_64& random) {
  const auto bits = static_cast<std::uint16_t>(8U << (random() % 6));
  return {.bits = bits, .is_signed = bits < Word::kBits && random() % 2 == 0};
}

Word random_value(std::mt19937_64& random, IntType type) {
  const std::array<Word, 6> values{type.min(),   type.max(),          -Word{1},
                                   random() % 3, random_word(random), random_word(random)};
  return type.wrap(values[random() % values.size()]);
}

TEST(Arithmetic, EveryOperatorAgreesWithBoost) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 5 * kRounds; ++round) {
    const IntType type = random_type(random);
    const auto op = static_cast<Op>(random() % (index_of(Op::greater_equal) + 1));
    const bool is_shift = op == Op::shift_left || op == Op::shift_right;
    const Word a = random_value(random, type);
    const Word b =
        is_shift
            ? random_value(random, {.bits = static_cast<std::uint16_t>(round % 2 == 0 ? 8 : 256)})
            : random_value(random, type);
    const Oracle oracle(type);
    const std::optional<Big> expected =
        oracle.result(op, to_big(a, type), to_big(b, is_shift ? IntType{} : type));
    const Checked actual = ir::compute(op, type, a, b);
    SCOPED_TRACE(type.decimal(a) + std::string{ir::spelling(op)} + type.decimal(b) + " at " +
                 std::to_string(type.bits));
    if (!expected) {
      ASSERT_EQ(actual.panic, Panic::zero_divisor);
    } else if (!oracle.holds(*expected)) {
      ASSERT_EQ(actual.panic, Panic::overflow);
    } else {
      ASSERT_EQ(actual.panic, Panic::none);
      ASSERT_EQ(to_big(actual.value, type), *expected);
    }
  }
}

TEST(Arithmetic, AConversionKeepsTheNumberOrPanics) {
  std::mt19937_64 random(3);
  for (int round = 0; round < kRounds; ++round) {
    const IntType from = random_type(random);
    const IntType to = random_type(random);
    const Word value = random_value(random, from);
    const bool fits = Oracle(to).holds(to_big(value, from));
    ASSERT_EQ(checked_convert(from, to, value).panic == Panic::none, fits);
    ASSERT_EQ(Exact(value, from).fits(to), fits);
    ASSERT_TRUE(fits || !to.covers(from));
  }
}

}  // namespace
}  // namespace cambrian
