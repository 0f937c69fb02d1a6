#include <fmt/format.h>

#include <array>

#include "ir/module.h"
#include "support/text.h"

namespace cambrian::ir {

std::string_view spelling(Op op) {
  constexpr std::string_view kSpellings =
      "+ - * / % +% -% *% & | ^ << >> == != < <= > >= && || ! as muldiv mulrem pow balance "
      "blockhash size get has insert remove only array index check_index push append replace range "
      "unwrap concat decimal pad parse split encode pack keccak sha256 ripemd160 ecrecover";
  static_assert(std::ranges::count(kSpellings, ' ') == static_cast<std::ptrdiff_t>(kLastOp));
  static const std::vector<std::string_view> kEach = split(kSpellings, " ");
  return kEach[index_of(op)];
}

std::string_view spelling(ContextField field) {
  constexpr auto kSpellings = std::to_array<std::string_view>(
      {"sender", "value", "self", "timestamp", "blockNumber", "chainId", "origin", "coinbase",
       "baseFee", "blobBaseFee", "gasPrice", "gasLeft", "prevrandao", "isStatic", "skipsFrom"});
  static_assert(kSpellings.size() == index_of(ContextField::skips_from) + 1);
  return kSpellings[index_of(field)];
}

std::string failure_message(Failure::Kind kind, std::uint32_t code) {
  switch (kind) {
    case Failure::Kind::wrong_sender: return "from clause failed";
    case Failure::Kind::transfer_failed: return "transfer failed";
    case Failure::Kind::not_factory: return "only factory";
    default: return fmt::format("throw({})", code);
  }
}

std::string Module::type_name(TypeId id) const {
  const Type& type = types[id];
  const auto parts = [&] {
    return join(map_each(type.parts(), [&](TypeId part) { return type_name(part); }));
  };
  switch (type.kind) {
    case TypeKind::boolean: return "bool";
    case TypeKind::integer:
      if (id == kU256) return "U256";
      return fmt::format("{}{}", type.number.is_signed ? 'i' : 'u', type.number.bits);
    case TypeKind::address:
      return type.entity ? fmt::format("Address<{}>", entities[*type.entity].name) : "address";
    case TypeKind::fixed_bytes: return fmt::format("bytes{}", type.number.bits / 8);
    case TypeKind::string: return "String";
    case TypeKind::bytes: return "bytes";
    case TypeKind::vector: return fmt::format("Vec<{}>", parts());
    case TypeKind::map: return fmt::format("HashMap<{}>", parts());
    case TypeKind::tuple: return fmt::format("({})", parts());
    case TypeKind::option: return fmt::format("Option<{}>", parts());
    case TypeKind::enumeration:
    case TypeKind::record:
    case TypeKind::sum:
    case TypeKind::boxed: return data[type.data].name;
    case TypeKind::untyped_integer: return "integer";
    case TypeKind::untyped_empty: return "{}";
    case TypeKind::unknown: return "_";
    case TypeKind::invalid: break;
  }
  return "?";
}

}  // namespace cambrian::ir
