#pragma once

#include <deque>

#include "support/arithmetic.h"
#include "testing/dice.h"

namespace cambrian::testing::generator {

enum class Kind : std::uint8_t {
  boolean,
  integer,
  address,  ///< One that is never an instance's, so that its number may matter.
  account,  ///< An `address` that may be an instance's. It is never ordered, hashed or cast.
  instance,
  fixed_bytes,
  enumeration,
  string,
  bytes,
  vector,
  map,
  option,
  tuple,
  record,
  sum,
};

struct Type;
using TypeRef = const Type*;
using TypeRefs = std::vector<TypeRef>;

struct Type {
  Kind kind = Kind::boolean;
  Text name;
  /// The element, the key and the value, the fields, or the payloads of all variants.
  TypeRefs parts;
  Texts labels;                    ///< Of fields or variants. Of an `Address<E>`: the `E`.
  std::vector<TypeRefs> payloads;  ///< By variant.
  IntType number;

  bool holds_map = false;
  bool holds_cycle = false;  ///< It is, or has a part of, a type that contains itself.
  bool holds_address = false;
  bool holds_account = false;

  [[nodiscard]] bool is_word() const { return kind <= Kind::enumeration; }
  [[nodiscard]] bool is_key() const { return kind <= Kind::bytes; }
  [[nodiscard]] bool is_integer() const { return kind == Kind::integer; }
  [[nodiscard]] bool is_unsigned() const { return is_integer() && !number.is_signed; }
  [[nodiscard]] bool is_comparable() const { return !holds_map; }
  [[nodiscard]] bool is_public() const { return !holds_map && !holds_cycle; }
  /// Whether its values have an ABI encoding that is the same on every engine.
  [[nodiscard]] bool is_portable() const { return is_public() && !holds_account; }
  [[nodiscard]] bool is_ordered() const {
    return is_word() && kind != Kind::boolean && is_portable();
  }
  [[nodiscard]] bool is_packable() const {
    return is_portable() && (is_key() || (kind == Kind::vector && parts[0]->is_word()));
  }
  [[nodiscard]] bool is_collection() const { return kind == Kind::vector || kind == Kind::map; }
  /// Whether it is `other`, or has values with a part of that type.
  [[nodiscard]] bool reaches(TypeRef other, int depth = 4) const;
  /// `E::V`, or `E::V(a, b)`.
  [[nodiscard]] Text variant(std::size_t index, const Texts& payload = {}) const;
};

/// An expression of exactly this type.
struct Typed {
  Text text;
  TypeRef type = nullptr;
};
using Typeds = std::vector<Typed>;

Texts texts_of(const Typeds& items);
TypeRefs types_of(const Typeds& items);
/// `a: u8, b: bool`
Text formals(const Typeds& parameters);

/// Equal types are one object. A program keeps to a few, so that its values fit each other.
class Types {
 public:
  explicit Types(Dice& dice) : dice_(dice) {}

  /// Chooses the program's types. `entities` are the names that an `Address<E>` may have.
  void choose(const Texts& entities);
  /// One of those. If none passes the test, it is an unsigned integer, which must pass.
  TypeRef any(const std::function<bool(const Type&)>& test = nullptr);
  [[nodiscard]] const TypeRefs& chosen() const { return chosen_; }
  [[nodiscard]] const Texts& declarations() const { return declarations_; }

  /// A kind that has one type.
  TypeRef basic(Kind kind);
  TypeRef integer(IntType number);
  TypeRef u256() { return integer({}); }
  TypeRef u8() { return integer({.bits = 8}); }
  TypeRef any_width();
  TypeRef fixed_bytes(std::uint16_t size);
  TypeRef instance(const Text& entity);
  TypeRef vector(TypeRef element);
  TypeRef map(TypeRef key, TypeRef value);
  TypeRef option(TypeRef payload);
  TypeRef tuple(const TypeRefs& components);

 private:
  TypeRef intern(Type type);
  TypeRef compound();
  TypeRef enumeration();
  TypeRef record(const TypeRefs& fields);
  TypeRef sum(const std::vector<TypeRefs>& payloads);
  TypeRef self_containing();
  void declare(const Type& type);

  Dice& dice_;
  std::deque<Type> all_;
  TypeRefs chosen_;
  Texts declarations_;
};

}  // namespace cambrian::testing::generator
