#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "support/arithmetic.h"
#include "support/containers.h"

namespace cambrian::ir {

enum class TypeId : std::uint32_t {};
/// A declared record or enum.
enum class DataId : std::uint32_t {};
enum class EntityId : std::uint32_t {};

enum class TypeKind : std::uint8_t {
  // Words: each is one number, in the range that `Type::number` gives.
  boolean,
  integer,
  address,
  fixed_bytes,
  enumeration,  ///< An enum without payloads.
  // Texts.
  string,
  bytes,
  // Collections.
  vector,
  map,
  // Structures. The last two have variants.
  record,
  tuple,
  sum,  ///< An enum with payloads.
  option,
  /// A record or enum that contains itself. Its values are those of the structure `Type::value`,
  /// and `Op::convert` goes between the two. Solidity and Lean hold one as `bytes`: the ABI
  /// encoding
  /// of the structure, or no bytes for the default. So no consumer needs a recursive type.
  boxed,
  // The rest exist only while checking.
  untyped_integer,
  untyped_empty,  ///< `{}`, which becomes a map or a `Vec`.
  unknown,        ///< The payload of `none` and the element of `array()`.
  invalid,
};

/// Of a structure, an event or an error.
struct Field {
  std::string name;
  TypeId type{};
  bool indexed = false;
};

/// Its payload is `count` fields of its type, from `first` on.
struct Variant {
  std::string name;
  std::size_t first = 0;
  std::size_t count = 0;
};

struct Type {
  TypeKind kind = TypeKind::invalid;
  IntType number;
  std::optional<EntityId> entity;  ///< The `E` of `Address<E>`.
  DataId data{};
  TypeId key{};
  TypeId value{};  ///< What a collection, an `Option` or a box holds.
  /// As the ABI has them, less the tag: the payloads of all variants in a row, under such names as
  /// `some_0`. Those of a tuple are `_0`, `_1` and so on.
  std::vector<Field> fields;
  std::vector<Variant> variants;

  // These follow from the parts, and do not look into boxes.
  bool holds_map = false;
  bool holds_collection = false;
  bool holds_payload = false;  ///< Whether it is, or contains, a `sum` or an `option`.
  bool holds_box = false;
  bool is_dynamic = false;  ///< In the ABI's sense.
  bool is_partial = false;  ///< Some part of it has no type yet.
  std::uint32_t size = 1;   ///< The number of types in it. It saturates.
  std::uint32_t depth = 1;

  [[nodiscard]] bool is_word() const { return kind <= TypeKind::enumeration; }
  [[nodiscard]] bool is_text() const { return kind == TypeKind::string || kind == TypeKind::bytes; }
  [[nodiscard]] bool is_collection() const {
    return kind == TypeKind::vector || kind == TypeKind::map;
  }
  [[nodiscard]] bool is_structure() const {
    return kind >= TypeKind::record && kind <= TypeKind::option;
  }
  /// Whether it is a record or an enum, and so has `data`.
  [[nodiscard]] bool is_declared() const {
    return kind == TypeKind::enumeration || kind == TypeKind::record || kind == TypeKind::sum;
  }
  /// The variant whose payload holds this field.
  [[nodiscard]] std::size_t variant_of(std::size_t field) const {
    std::size_t variant = 0;
    while (field >= variants[variant].first + variants[variant].count) ++variant;
    return variant;
  }
  [[nodiscard]] bool has_tag() const { return kind == TypeKind::sum || kind == TypeKind::option; }
  /// The fields that a value of this variant has. A record or tuple has one variant, with all.
  [[nodiscard]] std::span<const Field> payload(std::size_t variant) const {
    if (variants.empty()) return fields;
    return std::span{fields}.subspan(variants[variant].first, variants[variant].count);
  }
  /// The types directly inside it.
  [[nodiscard]] std::vector<TypeId> parts() const;
};

inline constexpr std::uint16_t kAddressBits = 160;
/// The variants of an `Option`.
inline constexpr std::size_t kNone = 0;
inline constexpr std::size_t kSome = 1;

inline constexpr TypeId kInvalid{0};
inline constexpr TypeId kUntyped{1};
inline constexpr TypeId kUntypedEmpty{2};
inline constexpr TypeId kBool{3};
inline constexpr TypeId kAddress{4};
inline constexpr TypeId kU256{5};
inline constexpr TypeId kU128{6};
inline constexpr TypeId kU64{7};
inline constexpr TypeId kU8{8};
inline constexpr TypeId kBytes32{9};
inline constexpr TypeId kBytes4{10};
inline constexpr TypeId kString{11};
inline constexpr TypeId kBytes{12};
inline constexpr TypeId kUnknown{13};

/// Equal types have equal ids. But for a box, a type has a higher id than its parts.
class Types {
 public:
  Types();

  const Type& operator[](TypeId id) const { return types_[id]; }
  TypeId integer(IntType number);
  TypeId address_of(EntityId entity);
  TypeId vector(TypeId element);
  TypeId map(TypeId key, TypeId value);
  TypeId option(TypeId payload);
  TypeId tuple(const std::vector<TypeId>& components);
  /// A record if there are no variants, and else an enum.
  TypeId declared(DataId id, std::vector<Field> fields, std::vector<Variant> variants);
  /// The box exists before the structure that it holds, which `fill_box` gives it.
  TypeId box(DataId id);
  void fill_box(TypeId box, TypeId structure) { types_[box].value = structure; }

 private:
  using Key = std::tuple<TypeKind, std::uint16_t, bool, std::optional<EntityId>, DataId,
                         std::vector<TypeId>>;

  TypeId intern(Type type);
  void derive(Type& type) const;

  Store<TypeId, Type> types_;
  std::map<Key, TypeId> ids_;
};

std::vector<TypeId> types_of(std::span<const Field> fields);

}  // namespace cambrian::ir
