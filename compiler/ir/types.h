#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "support/arithmetic.h"
#include "support/containers.h"

namespace cambrian::ir {

enum class TypeId : std::uint32_t {};
enum class EnumId : std::uint32_t {};
enum class EntityId : std::uint32_t {};

enum class TypeKind : std::uint8_t {
  boolean,
  integer,
  address,
  enumeration,
  map,
  // The rest exist only while checking.
  untyped_integer,
  untyped_map,
  invalid,
};

/// Every type but a map is a *word*: one number, in the range that `number` gives.
struct Type {
  TypeKind kind = TypeKind::invalid;
  IntType number;
  std::optional<EntityId> entity;  ///< The `E` of `Address<E>`.
  EnumId enumeration{};
  TypeId key{};
  TypeId value{};
};

inline constexpr std::uint16_t kAddressBits = 160;

inline constexpr TypeId kInvalid{0};
inline constexpr TypeId kUntyped{1};
inline constexpr TypeId kUntypedMap{2};
inline constexpr TypeId kBool{3};
inline constexpr TypeId kAddress{4};
inline constexpr TypeId kU256{5};
inline constexpr TypeId kU128{6};
inline constexpr TypeId kU64{7};

/// Equal types have equal ids.
class Types {
 public:
  Types();

  const Type& operator[](TypeId id) const { return types_[id]; }
  TypeId integer(IntType number);
  TypeId address_of(EntityId entity);
  TypeId enumeration(EnumId id);
  TypeId map(TypeId key, TypeId value);

 private:
  using Key =
      std::tuple<TypeKind, std::uint16_t, bool, std::optional<EntityId>, EnumId, TypeId, TypeId>;

  TypeId intern(const Type& type);

  Store<TypeId, Type> types_;
  std::map<Key, TypeId> ids_;
};

}  // namespace cambrian::ir
