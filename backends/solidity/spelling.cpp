#include "solidity/spelling.h"

#include <fmt/format.h>

#include "ir/abi.h"
#include "ir/public_names.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::TypeKind;

}  // namespace

std::string quote(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c >= ' ' && c <= '~' ? std::string{c}
                                    : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return fmt::format("\"{}\"", replace_all(escaped, "SPDX-License", "SPDX\\x2dLicense"));
}

std::string comment(std::string_view text) {
  std::string safe = replace_all(printable(text), "@", "(at)");
  safe = replace_all(safe, "SPDX-License", "SPDX License");
  return replace_all(safe, "forge-config", "forge config");
}

std::string identifier(std::string_view text) {
  std::string name;
  for (const char c : text) {
    if (starts_character(c)) name += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
  }
  return name;
}

std::string address_literal(const Word& address) {
  if (address.fits_limb())
    return fmt::format("address({}{})", address.is_zero() ? "" : "0x", address.hex());
  // Solidity demands the mixed-case checksum of EIP-55.
  std::string digits = address.hex(ir::kAddressBits / 4);
  const std::string hash = keccak256(digits).hex(Word::kBits / 4);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] >= 'a' && hash[i] >= '8') digits[i] = static_cast<char>(digits[i] - 'a' + 'A');
  }
  return "0x" + digits;
}

std::string integer_type(IntType number) {
  return fmt::format("{}int{}", number.is_signed ? "" : "u", number.bits);
}

bool is_anonymous(const ir::Type& type) {
  return type.kind == TypeKind::map || type.kind == TypeKind::tuple ||
         type.kind == TypeKind::option;
}

std::string type_key(const ir::Module& ir, ir::TypeId id) {
  const ir::Type& type = ir[id];
  if (type.is_declared()) return fmt::format("#{}", index_of(type.data));
  if (type.parts().empty()) return ir::abi_type(ir, id);
  return fmt::format(
      "{}({})", index_of(type.kind),
      join(map_each(type.parts(), [&](ir::TypeId part) { return type_key(ir, part); })));
}

std::string type_label(const ir::Module& ir, ir::TypeId id) {
  constexpr std::size_t kLongest = 60;
  const ir::Type& type = ir[id];
  if (type.is_declared()) return ir[type.data].name;
  if (type.parts().empty()) return ir::abi_type(ir, id);
  const std::string parts =
      join(map_each(type.parts(), [&](ir::TypeId part) { return type_label(ir, part); }), "_")
          .substr(0, kLongest);
  if (type.kind == TypeKind::vector) return parts + "_array";
  if (type.kind == TypeKind::map) return "Map_" + parts;
  return (type.has_tag() ? "Option_" : "Tuple_") + parts;
}

std::string field_name(const ir::Module& ir, ir::TypeId structure, std::size_t field) {
  const std::string& name = ir[structure].fields[field].name;
  // A field hides any type of its name from the whole struct.
  const bool hides_type = std::ranges::any_of(ir[structure].fields, [&](const ir::Field& other) {
    ir::TypeId type = other.type;
    while (ir[type].kind == TypeKind::vector) type = ir[type].value;
    if (!ir[type].is_declared()) return false;
    const ir::Data& data = ir[ir[type].data];
    return name == (data.owner ? ir[*data.owner].name : data.name);
  });
  if (!hides_type) return ir::public_name(name);
  const std::vector<ir::Field>& fields = ir[structure].fields;
  std::string free = name + '_';
  while (std::ranges::find(fields, free, &ir::Field::name) != fields.end()) free += '_';
  return free;
}

}  // namespace cambrian::solidity
