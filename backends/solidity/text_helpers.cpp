#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

constexpr std::string_view kDecimal =
    R"(function $name(uint256 $number) pure returns (string memory) {
    uint256 $count = 1;
    for (uint256 $rest = $number; $rest >= 10; $rest /= 10) $count++;
    bytes memory $digits = new bytes($count);
    for (; $count > 0; $number /= 10) $digits[--$count] = bytes1(uint8(48 + $number % 10));
    return string($digits);
})";

constexpr std::string_view kSignedDecimal =
    R"(function $name(int256 $number) pure returns (string memory) {
    return $number < 0 ? string.concat("-", $Decimal(uint256(-$number))) : $Decimal(uint256($number));
})";

constexpr std::string_view kPadLeft = R"(/// Zeros go after a number's sign, and spaces before it.
function $name(string memory $number, uint256 $width, bool $withZeros) pure returns (string memory) {
    bytes memory $digits = bytes($number);
    if ($digits.length >= $width) return $number;
    uint256 $gap = $width - $digits.length;
    bytes memory $padded = bytes.concat(new bytes($gap), $digits);
    for (uint256 $i; $i < $gap; $i++) $padded[$i] = $withZeros ? bytes1("0") : bytes1(" ");
    if ($withZeros && $digits[0] == "-") ($padded[0], $padded[$gap]) = ("-", "0");
    return string($padded);
})";

constexpr std::string_view kPadRight =
    R"(function $name(string memory $text, uint256 $width) pure returns (string memory) {
    uint256 $size = bytes($text).length;
    if ($size >= $width) return $text;
    bytes memory $padded = bytes.concat(bytes($text), new bytes($width - $size));
    for (; $size < $width; $size++) $padded[$size] = " ";
    return string($padded);
})";

constexpr std::string_view kDigits =
    R"(/// Reads the text from `i` on as a number of at most `limit`.
function $name(bytes memory $text, uint256 $i, uint256 $radix, uint256 $limit) pure returns (bool, uint256 $number) {
    if ($i + 1 < $text.length && $text[$i] == "0" && $text[$i + 1] | 0x20 == "x") {
        if ($radix != 0 && $radix != 16) return (false, 0);
        $radix = 16;
        $i += 2;
    }
    if ($radix == 0) $radix = 10;
    if ($radix == 1 || $radix > 36 || $i == $text.length) return (false, 0);
    for (; $i < $text.length; $i++) {
        uint256 $digit = 36;
        bytes1 $letter = $text[$i] | 0x20;
        if ($text[$i] >= "0" && $text[$i] <= "9") $digit = uint8($text[$i]) - 48;
        if ($letter >= "a" && $letter <= "z") $digit = uint8($letter) - 87;
        if ($digit >= $radix || $number > ($limit - $digit) / $radix) return (false, 0);
        $number = $number * $radix + $digit;
    }
    return (true, $number);
})";

constexpr std::string_view kParseUnsigned =
    R"(function $name(string memory $text, uint256 $radix) pure returns ($Option memory $parsed) {
    (bool $isValid, uint256 $number) = $Digits(bytes($text), 0, $radix, type($T).max);
    if ($isValid) $parsed = $Option($Some, $T($number));
})";

constexpr std::string_view kParseSigned =
    R"(function $name(string memory $text, uint256 $radix) pure returns ($Option memory $parsed) {
    uint256 $signs = bytes1(bytes($text)) == "-" ? 1 : 0;
    uint256 $limit = uint256(int256(type($T).max)) + $signs;
    (bool $isValid, uint256 $number) = $Digits(bytes($text), $signs, $radix, $limit);
    if ($isValid) $parsed = $Option($Some, $T($signs == 1 ? -int256($number) : int256($number)));
})";

constexpr std::string_view kFind =
    R"(/// Where `part` next occurs from `start` on, or else the size of the text.
function $name(bytes memory $text, bytes memory $part, uint256 $start) pure returns (uint256) {
    for (; $part.length != 0 && $start + $part.length <= $text.length; $start++) {
        uint256 $i;
        while ($i < $part.length && $text[$start + $i] == $part[$i]) $i++;
        if ($i == $part.length) return $start;
    }
    return $text.length;
})";

constexpr std::string_view kSplit =
    R"(function $name(bytes memory $text, bytes memory $separator) pure returns (string[] memory $pieces) {
    uint256 $count = 1;
    for (uint256 $end = $Find($text, $separator, 0); $end < $text.length; $count++) {
        $end = $Find($text, $separator, $end + $separator.length);
    }
    $pieces = new string[]($count);
    uint256 $start;
    for (uint256 $n; $n < $count; $n++) {
        bytes memory $piece = new bytes($Find($text, $separator, $start) - $start);
        for (uint256 $i; $i < $piece.length; $i++) $piece[$i] = $text[$start + $i];
        $pieces[$n] = string($piece);
        $start += $piece.length + $separator.length;
    }
})";

}  // namespace

std::string decimal_helper(Unit& unit, bool is_signed) {
  std::string plain = helper(unit, "decimal", "", kDecimal);
  if (!is_signed) return plain;
  return helper(unit, "signedDecimal", "", kSignedDecimal, {{"Decimal", plain}});
}

std::string left_pad_helper(Unit& unit) { return helper(unit, "padLeft", "", kPadLeft); }
std::string right_pad_helper(Unit& unit) { return helper(unit, "padRight", "", kPadRight); }

std::string parse_helper(Unit& unit, ir::TypeId option) {
  const ir::TypeId number = unit.ir()[option].value;
  return helper(unit, "parse_" + unit.type(number), "",
                unit.ir()[number].number.is_signed ? kParseSigned : kParseUnsigned,
                {{"Option", unit.type(option)},
                 {"Some", unit.tag(option, ir::kSome)},
                 {"T", unit.type(number)},
                 {"Digits", helper(unit, "readDigits", "", kDigits)}});
}

std::string split_helper(Unit& unit) {
  return helper(unit, "split", "", kSplit, {{"Find", helper(unit, "findText", "", kFind)}});
}

std::string bytes_helper(Unit& unit, bool to_vector) {
  return helper(unit, to_vector ? "toUint8Array" : "toBytes", "",
                R"(function $name($From memory $given) pure returns ($To memory $converted) {
    $converted = new $To($given.length);
    for (uint256 $i; $i < $given.length; $i++) $converted[$i] = $Item($given[$i]);
})",
                {{"From", to_vector ? "bytes" : "uint8[]"},
                 {"To", to_vector ? "uint8[]" : "bytes"},
                 {"Item", to_vector ? "uint8" : "bytes1"}});
}

}  // namespace cambrian::solidity
