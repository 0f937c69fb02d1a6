#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::Op;

constexpr std::string_view kWideQuotient =
    R"(/// `a * b / d`, where the product may take 512 bits.
function $name(uint256 $a, uint256 $b, uint256 $d) pure returns (uint256) {
    uint256 $rest = mulmod($a, $b, $d);
    unchecked {
        // The product modulo 2^256 and modulo 2^256 - 1 together tell its upper half.
        uint256 $low = $a * $b;
        uint256 $high = mulmod($a, $b, type(uint256).max);
        $high = $high - $low - ($high < $low ? 1 : 0);
        if ($high == 0) return $low / $d;
        if ($high >= $d) $Panic();
        // Without the remainder the division is exact, and so is each halving of both sides.
        if ($rest > $low) $high--;
        $low -= $rest;
        uint256 $factor = $d & (0 - $d);
        $d /= $factor;
        $low = ($low / $factor) | ($high * ((0 - $factor) / $factor + 1));
        // An odd number is its own inverse in 3 bits, and each round doubles the correct bits.
        $factor = $d;
        for (uint256 $i; $i < 7; $i++) $factor *= 2 - $d * $factor;
        return $low * $factor;
    }
})";

}  // namespace

std::string wrapping_helper(Unit& unit, Op op, IntType number) {
  const std::string type = integer_type(number);
  std::string_view verb = "Mul";
  if (op != Op::wrapping_multiply) verb = op == Op::wrapping_add ? "Add" : "Sub";
  return helper(unit, fmt::format("wrapping{}{}", verb, capitalized(type)), "",
                R"(function $name($T $a, $T $b) pure returns ($T) {
    unchecked {
        return $a $Op $b;
    }
})",
                {{"T", type}, {"Op", std::string{ir::spelling(op).front()}}});
}

std::string narrowing_helper(Unit& unit, IntType from, IntType to) {
  const std::string target = integer_type(to);
  std::vector<std::string> beyond;
  if (from.is_signed)
    beyond.push_back(to.is_signed ? fmt::format("$x < type({}).min", target) : "$x < 0");
  std::string value = "$x";
  std::string max = fmt::format("type({}).max", target);
  if (from.is_signed && !to.is_signed) value = "uint256($x)";
  if (!from.is_signed && to.is_signed) max = fmt::format("uint256(int256({}))", max);
  if (to.bits < Word::kBits) beyond.push_back(fmt::format("{} > {}", value, max));
  if (!from.is_signed && to.is_signed) value = "int256($x)";
  return helper(unit, fmt::format("{}{}", from.is_signed ? "signedTo" : "to", capitalized(target)),
                "", R"(function $name($From $x) pure returns ($To) {
    if ($Beyond) $Panic();
    return $To($Value);
})",
                {{"From", integer_type({.is_signed = from.is_signed})},
                 {"To", target},
                 {"Beyond", join(beyond, " || ")},
                 {"Panic", panic_helper(unit, Panic::overflow)},
                 {"Value", value}});
}

std::string product_helper(Unit& unit, Op op, IntType number) {
  const bool divides = op == Op::multiply_divide;
  if (number.bits == Word::kBits && divides) {
    return helper(unit, "mulDivUint256", "", kWideQuotient,
                  {{"Panic", panic_helper(unit, Panic::overflow)}});
  }
  const std::string type = integer_type(number);
  const IntType wide{.is_signed = number.is_signed};
  std::string value = "mulmod($a, $b, $d)";
  if (number.bits < Word::kBits) {
    value =
        fmt::format("{}({}($a) * $b {} $d)", divides ? narrowing_helper(unit, wide, number) : type,
                    integer_type(wide), divides ? '/' : '%');
  }
  return helper(unit, fmt::format("mul{}{}", divides ? "Div" : "Rem", capitalized(type)), "",
                R"(function $name($T $a, $T $b, $T $d) pure returns ($T) {
    return $Value;
})",
                {{"T", type}, {"Value", value}});
}

std::string index_check_helper(Unit& unit) {
  return helper(unit, "checkedIndex", "",
                R"(function $name(uint256 $position, uint256 $size) pure returns (uint256) {
    if ($position >= $size) $Panic();
    return $position;
})",
                {{"Panic", panic_helper(unit, Panic::out_of_bounds)}});
}

}  // namespace cambrian::solidity
