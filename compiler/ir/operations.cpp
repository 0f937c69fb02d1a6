#include "ir/operations.h"

#include "ir/abi.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::ir {
namespace {

Computed word(const Word& value) { return {.value = {.word = value}}; }
Computed truth(bool holds) { return word(holds ? 1U : 0U); }
Computed checked(const Checked& result) {
  return {.value = {.word = result.value}, .panic = result.panic};
}
Computed text(std::string bytes) { return {.value = {.bytes = std::move(bytes)}}; }

Value byte_value(char byte) { return {.word = static_cast<unsigned char>(byte)}; }

Computed convert(const Type& from, const Type& to, Value value) {
  if (to.is_word()) return checked(checked_convert(from.number, to.number, value.word));
  if (to.kind == TypeKind::vector) return {.value = {.values = map_each(value.bytes, byte_value)}};
  if (from.kind != TypeKind::vector) return {.value = std::move(value)};
  std::string bytes;
  for (const Value& element : value.values) bytes += static_cast<char>(element.word.low());
  return text(std::move(bytes));
}

std::string decimal(IntType type, const Word& value, std::size_t width, bool with_zeros) {
  std::string digits = type.decimal(value);
  if (digits.size() >= width) return digits;
  return digits.insert(with_zeros && type.is_negative(value) ? 1 : 0, width - digits.size(),
                       with_zeros ? '0' : ' ');
}

std::optional<Word> parse(IntType type, std::string_view digits, Word radix) {
  constexpr Word kLargestRadix = 36;
  const bool negative = type.is_signed && digits.starts_with('-');
  digits.remove_prefix(negative ? 1 : 0);
  if (digits.starts_with("0x") || digits.starts_with("0X")) {
    if (radix != 0 && radix != 16) return std::nullopt;
    digits.remove_prefix(2);
    radix = 16;
  }
  if (radix == 0) radix = 10;
  if (radix == 1 || radix > kLargestRadix || digits.empty() || contains(digits, '_')) {
    return std::nullopt;
  }
  const std::optional<Word> size = Word::parse(digits, static_cast<unsigned>(radix.low()));
  if (!size || *size > (negative ? -type.min() : type.max())) return std::nullopt;
  return negative ? -*size : *size;
}

Computed on_map(const Module& ir, Op op, TypeId type, std::vector<Value>& operands) {
  Value& map = operands[0];
  if (op == Op::map_insert) {
    map.insert(std::move(operands[1]), std::move(operands[2]));
  } else if (op == Op::map_get || op == Op::map_has) {
    const std::optional<std::size_t> at = map.find(operands[1]);
    if (op == Op::map_has) return truth(at.has_value());
    return {.value = at ? std::move(map.values[*at]) : default_of(ir, ir[type].value)};
  } else {
    for (std::size_t i = 1; i < operands.size(); ++i) map.remove(operands[i]);
  }
  return op == Op::map_only ? truth(is_blank(ir, type, map)) : Computed{.value = std::move(map)};
}

Computed at_position(Op op, std::vector<Value>& operands) {
  Value& sequence = operands[0];
  const Word& position = operands[1].word;
  if (position >= sequence.values.size() + sequence.bytes.size()) {
    return {.panic = Panic::out_of_bounds};
  }
  if (!sequence.bytes.empty()) return {.value = byte_value(sequence.bytes[position.low()])};
  if (op == Op::index) return {.value = std::move(sequence.values[position.low()])};
  sequence.values[position.low()] = std::move(operands[2]);
  return {.value = std::move(sequence)};
}

Computed on_text(const Module& ir, const Expr& e, std::vector<Value>& operands) {
  std::string& first = operands[0].bytes;
  if (e.is(Op::parse)) {
    const auto number = parse(ir[ir[e.type].value].number, first, operands[1].word);
    return {.value = number ? Value{.word = kSome, .values = {{.word = *number}}} : Value{}};
  }
  if (e.is(Op::split)) {
    const std::string& separator = operands[1].bytes;
    if (separator.empty()) return {.value = {.values = {std::move(operands[0])}}};
    return {.value = {.values = map_each(split(first, separator), [](std::string_view piece) {
                        return Value{.bytes = std::string{piece}};
                      })}};
  }
  if (e.is(Op::pad)) first.resize(std::max<std::size_t>(first.size(), operands[1].word.low()), ' ');
  for (std::size_t i = 1; i < operands.size(); ++i) first += operands[i].bytes;
  return text(std::move(first));
}

}  // namespace

Computed compute(const Module& ir, const Expr& primitive, std::vector<Value> operands) {
  const TypeId type = ir.type_of(primitive.operands[0]);
  const IntType number = ir[type].number;
  Value& first = operands[0];
  const auto at = [&](std::size_t position) { return operands[position].word; };
  switch (const Op op = primitive.as<Primitive>()->op) {
    case Op::equal: return truth(first == operands[1]);
    case Op::unequal: return truth(first != operands[1]);
    case Op::logical_not: return truth(first.word.is_zero());
    case Op::convert: return convert(ir[type], ir[primitive.type], std::move(first));
    case Op::multiply_divide: return checked(checked_multiply_divide(number, at(0), at(1), at(2)));
    case Op::multiply_remainder:
      return checked(checked_multiply_remainder(number, at(0), at(1), at(2)));
    case Op::power: return checked(checked_power(number, at(0), at(1)));

    case Op::size: return word(first.values.size() + first.bytes.size());
    case Op::map_get:
    case Op::map_has:
    case Op::map_insert:
    case Op::map_remove:
    case Op::map_only: return on_map(ir, op, type, operands);
    case Op::vector: return {.value = {.values = std::move(operands)}};
    case Op::index:
    case Op::replace: return at_position(op, operands);
    case Op::check_index:
      return at(0) < at(1) ? word(at(0)) : Computed{.panic = Panic::out_of_bounds};
    case Op::push:
    case Op::append:
      first.values.push_back(std::move(operands[1]));
      return {.value = std::move(first)};
    case Op::unwrap:
      if (first.word == kNone) return {.panic = Panic::no_payload};
      return {.value = std::move(first.values[0])};

    case Op::decimal: return text(decimal(number, at(0), at(1).low(), !at(2).is_zero()));
    case Op::concat:
    case Op::pad:
    case Op::parse:
    case Op::split: return on_text(ir, primitive, operands);

    case Op::encode: return text(encode(ir, ir.types_of(primitive.operands), operands));
    case Op::pack: return text(encode_packed(ir, ir.types_of(primitive.operands), operands));
    case Op::keccak: return word(keccak256(first.bytes));
    case Op::sha256: return word(sha256(first.bytes));
    case Op::ripemd160: return word(ripemd160(first.bytes));
    case Op::ecrecover: return word(recover_signer(at(0), at(1), at(2), at(3)));
    default: return checked(compute(op, number, at(0), at(1)));
  }
}

}  // namespace cambrian::ir
