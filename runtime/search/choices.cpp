#include "search/choices.h"

#include "ir/world.h"

namespace cambrian::search {
namespace {

void encode_value(const ir::Module& ir, ir::TypeId type, const ir::Value& value,
                  std::vector<Word>& out) {
  out.push_back(ir.is_map(type) ? Word{value.keys.size()} : value.word);
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    out.push_back(value.keys[i]);
    encode_value(ir, ir[type].value, value.values[i], out);
  }
}

Word take(std::span<const Word>& rest) {
  if (rest.empty()) return 0;
  const Word first = rest.front();
  rest = rest.subspan(1);
  return first;
}

ir::Value decode_value(const ir::Module& ir, ir::TypeId type, std::span<const Word>& rest) {
  if (!ir.is_map(type)) return {.word = take(rest)};
  ir::Value map;
  for (std::uint64_t left = take(rest).low(); left > 0 && !rest.empty(); --left) {
    const Word key = take(rest);
    map.insert(key, decode_value(ir, ir[type].value, rest));
  }
  return map;
}

Domain whole_type(const ir::Module& ir, ir::TypeId type, Domain::Kind if_address) {
  return {.kind = ir[type].kind == ir::TypeKind::address ? if_address : Domain::Kind::number,
          .number = ir[type].number,
          .low = ir[type].number.min(),
          .high = ir.max_of(type)};
}

}  // namespace

Choices encode(const ir::Module& ir, const ir::Case& test, const ir::Inputs& inputs) {
  Choices choices(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i)
    encode_value(ir, ir[test.inputs[i].local].type, inputs[i], choices[i]);
  return choices;
}

ir::Inputs decode(const ir::Module& ir, const ir::Case& test, const Choices& choices) {
  ir::Inputs inputs;
  inputs.reserve(choices.size());
  for (std::size_t i = 0; i < choices.size(); ++i) {
    std::span<const Word> rest = choices[i];
    inputs.push_back(decode_value(ir, ir[test.inputs[i].local].type, rest));
  }
  return inputs;
}

Word Domain::nearest(const Word& value) const {
  if (number.less(value, low)) return low;
  if (number.less(high, value)) return high;
  Word found = value;
  while (kind == Kind::account && !ir::is_plain_account(found)) found = found + 1;
  return found;
}

std::vector<Domain> domains_of(const ir::Module& ir, ir::TypeId type) {
  std::vector<Domain> domains;
  // A key may be any address, because an input with a range may.
  for (; ir.is_map(type); type = ir[type].value)
    domains.push_back(whole_type(ir, ir[type].key, Domain::Kind::address));
  domains.push_back(whole_type(ir, type, Domain::Kind::account));
  return domains;
}

}  // namespace cambrian::search
