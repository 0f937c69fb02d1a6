#pragma once

#include <deque>
#include <map>
#include <vector>

#include "ir/module.h"

namespace cambrian::search {

/// What one word may be.
struct Domain {
  enum class Kind : std::uint8_t {
    number,
    character,  ///< Of a `String`, which holds valid UTF-8.
    byte,
    address,  ///< A key, or one in a range that the user gave.
    account,  ///< Any address that is a plain account.
  };

  Kind kind = Kind::number;
  IntType number;
  /// Only the parameters of an action may be the address of an instance.
  bool takes_instances = false;
  bool is_whole = false;               ///< Whether it is all the values of an unsigned `number`.
  std::optional<ir::EntityId> entity;  ///< The `E` of `Address<E>`.
  Word low;
  Word high;

  [[nodiscard]] bool is_address() const { return kind >= Kind::address; }
  [[nodiscard]] bool holds(const Word& value) const { return value - low <= high - low; }
  /// The value in the domain that is nearest to this one.
  [[nodiscard]] Word nearest(const Word& value) const;
  /// The first value in the order of shrinking.
  [[nodiscard]] Word simplest() const { return nearest(0); }
  [[nodiscard]] Domain within(const Word& least, const Word& most) const {
    return {
        .kind = is_address() ? Kind::address : kind, .number = number, .low = least, .high = most};
  }
};

/// How the values of a type are put together. A whole case has a shape too: it is a structure of
/// its inputs and, for an invariant, a sequence of moves, whose variants are the actions.
struct Shape {
  enum class Kind : std::uint8_t { word, structure, vector, map, text, trace };
  using Fields = std::vector<const Shape*>;

  Kind kind = Kind::word;
  ir::TypeId type{};  ///< Never a box. Invalid for what is not a value of the language.
  Domain domain;      ///< Of a word.
  std::vector<Fields> variants;
  const Shape* element = nullptr;  ///< Of a sequence. That of a map is a key and a value.
  bool is_recursive = false;

  [[nodiscard]] bool is_sequence() const { return kind > Kind::structure; }
};

/// The shapes of one test.
class Shapes {
 public:
  Shapes(const ir::Module& ir, const ir::Case& test);

  [[nodiscard]] const Shape& root() const { return *root_; }
  /// Null for a property.
  [[nodiscard]] const Shape* move() const { return move_; }

 private:
  const Shape* add(Shape shape) { return &shapes_.emplace_back(std::move(shape)); }
  const Shape* of(ir::TypeId id, bool takes_instances);
  const Shape* word(ir::TypeId id, Domain::Kind if_address, bool takes_instances);

  const ir::Module& ir_;
  std::deque<Shape> shapes_;
  std::map<std::pair<ir::TypeId, bool>, const Shape*> known_;
  const Shape* move_ = nullptr;
  const Shape* root_ = nullptr;
};

}  // namespace cambrian::search
