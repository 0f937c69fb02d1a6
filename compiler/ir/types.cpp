#include "ir/types.h"

namespace cambrian::ir {

Types::Types() {
  // In the order of the constants in the header.
  intern({.kind = TypeKind::invalid});
  intern({.kind = TypeKind::untyped_integer});
  intern({.kind = TypeKind::untyped_map});
  intern({.kind = TypeKind::boolean, .number = {.bits = 1}});
  intern({.kind = TypeKind::address, .number = {.bits = kAddressBits}});
  integer({.bits = 256});
  integer({.bits = 128});
  integer({.bits = 64});
}

TypeId Types::integer(IntType number) {
  return intern({.kind = TypeKind::integer, .number = number});
}

TypeId Types::address_of(EntityId entity) {
  return intern({.kind = TypeKind::address, .number = {.bits = kAddressBits}, .entity = entity});
}

TypeId Types::enumeration(EnumId id) {
  return intern({.kind = TypeKind::enumeration, .number = {.bits = 8}, .enumeration = id});
}

TypeId Types::map(TypeId key, TypeId value) {
  return intern({.kind = TypeKind::map, .key = key, .value = value});
}

TypeId Types::intern(const Type& type) {
  const Key key{type.kind, type.number.bits, type.number.is_signed, type.entity, type.enumeration,
                type.key,  type.value};
  const auto [entry, is_new] = ids_.try_emplace(key);
  if (is_new) entry->second = types_.add(type);
  return entry->second;
}

}  // namespace cambrian::ir
