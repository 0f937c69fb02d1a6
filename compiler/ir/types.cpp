#include "ir/types.h"

namespace cambrian::ir {

std::vector<TypeId> types_of(std::span<const Field> fields) {
  return map_each(fields, [](const Field& field) { return field.type; });
}

std::vector<TypeId> Type::parts() const {
  if (kind == TypeKind::map) return {key, value};
  return kind == TypeKind::vector ? std::vector{value} : types_of(fields);
}

Types::Types() {
  // In the order of the constants in the header.
  intern({.kind = TypeKind::invalid});
  intern({.kind = TypeKind::untyped_integer});
  intern({.kind = TypeKind::untyped_empty});
  intern({.kind = TypeKind::boolean, .number = {.bits = 1}});
  intern({.kind = TypeKind::address, .number = {.bits = kAddressBits}});
  integer({.bits = 256});
  integer({.bits = 128});
  integer({.bits = 64});
  integer({.bits = 8});
  intern({.kind = TypeKind::fixed_bytes, .number = {.bits = 256}});
  intern({.kind = TypeKind::fixed_bytes, .number = {.bits = 32}});
  intern({.kind = TypeKind::string});
  intern({.kind = TypeKind::bytes});
  intern({.kind = TypeKind::unknown});
}

TypeId Types::integer(IntType number) {
  return intern({.kind = TypeKind::integer, .number = number});
}

TypeId Types::address_of(EntityId entity) {
  return intern({.kind = TypeKind::address, .number = {.bits = kAddressBits}, .entity = entity});
}

TypeId Types::vector(TypeId element) {
  return intern({.kind = TypeKind::vector, .value = element});
}

TypeId Types::map(TypeId key, TypeId value) {
  return intern({.kind = TypeKind::map, .key = key, .value = value});
}

TypeId Types::option(TypeId payload) {
  return intern({.kind = TypeKind::option,
                 .value = payload,
                 .fields = {{.name = "some_0", .type = payload}},
                 .variants = {{.name = "None"}, {.name = "Some", .count = 1}}});
}

TypeId Types::tuple(const std::vector<TypeId>& components) {
  Type type{.kind = TypeKind::tuple};
  for (const TypeId component : components) {
    type.fields.push_back({.name = '_' + std::to_string(type.fields.size()), .type = component});
  }
  return intern(std::move(type));
}

TypeId Types::declared(DataId id, std::vector<Field> fields, std::vector<Variant> variants) {
  Type type{.kind = variants.empty() ? TypeKind::record : TypeKind::sum,
            .data = id,
            .fields = std::move(fields),
            .variants = std::move(variants)};
  if (type.fields.empty()) {
    type.kind = TypeKind::enumeration;
    type.number = {.bits = 8};
  }
  return intern(std::move(type));
}

TypeId Types::box(DataId id) { return intern({.kind = TypeKind::boxed, .data = id}); }

void Types::derive(Type& type) const {
  constexpr std::uint32_t kLargestSize = 1U << 30U;
  type.holds_map = type.kind == TypeKind::map;
  type.holds_collection = type.is_collection();
  type.holds_payload = type.has_tag();
  type.holds_box = type.kind == TypeKind::boxed;
  type.is_dynamic = type.is_text() || type.is_collection() || type.holds_box;
  type.is_partial = type.kind >= TypeKind::untyped_integer && type.kind <= TypeKind::unknown;
  for (const TypeId id : type.parts()) {
    const Type& part = types_[id];
    type.holds_map = type.holds_map || part.holds_map;
    type.holds_collection = type.holds_collection || part.holds_collection;
    type.holds_payload = type.holds_payload || part.holds_payload;
    type.holds_box = type.holds_box || part.holds_box;
    type.is_dynamic = type.is_dynamic || part.is_dynamic;
    type.is_partial = type.is_partial || part.is_partial;
    type.size = std::min(type.size + part.size, kLargestSize);
    type.depth = std::max(type.depth, part.depth + 1);
  }
}

TypeId Types::intern(Type type) {
  const std::vector<TypeId> parts = type.parts();
  if (contains(parts, kInvalid)) return kInvalid;
  const auto [entry, is_new] = ids_.try_emplace(
      {type.kind, type.number.bits, type.number.is_signed, type.entity, type.data, parts});
  if (is_new) {
    derive(type);
    entry->second = types_.add(std::move(type));
  }
  return entry->second;
}

}  // namespace cambrian::ir
