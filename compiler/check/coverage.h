#pragma once

#include <deque>

#include "ir/module.h"

namespace cambrian::check {

/// What a pattern takes: anything, or one number or variant whose payload fits its parts.
struct Shape {
  std::optional<Word> head;
  std::vector<Shape> parts;
};

/// The values of a type that the arms of a `match` take, by Maranget's test of usefulness.
class Coverage {
 public:
  Coverage(const ir::Module& ir, ir::TypeId type) : ir_(ir), type_(type) {}

  /// False if the arms so far take everything that this one would.
  bool add(Shape shape);
  /// Patterns, in backquotes, for what no arm takes.
  [[nodiscard]] std::vector<std::string> missing() const;

 private:
  /// The patterns, and below the types, of the parts that are left, last first.
  using Row = std::vector<const Shape*>;

  [[nodiscard]] bool is_useful(const Shape& shape) const;
  [[nodiscard]] bool is_useful(const std::vector<Row>& rows, const Row& candidate,
                               std::vector<ir::TypeId> types) const;

  const ir::Module& ir_;
  ir::TypeId type_;
  std::deque<Shape> arms_;
};

}  // namespace cambrian::check
