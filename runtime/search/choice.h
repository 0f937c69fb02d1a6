#pragma once

#include <compare>
#include <vector>

#include "ir/verdict.h"
#include "search/shape.h"

namespace cambrian::search {

/// Every case is built from a tree of *choices*, which follows its shape. Drawing, guidance, replay
/// and shrinking all work on that tree, and no choice that is used leaves its domain.
struct Choice {
  /// Null if it is *open*: left to be drawn when the case comes to it.
  const Shape* shape = nullptr;
  Word word;                  ///< A word, or the variant of a structure.
  std::vector<Choice> parts;  ///< The payload of a structure, or the elements of a sequence.

  /// Of the case of an invariant.
  [[nodiscard]] const std::vector<Choice>& moves() const { return parts.back().parts; }
  std::vector<Choice>& moves() { return parts.back().parts; }
  [[nodiscard]] bool has_trace() const {
    return !parts.empty() && parts.back().shape != nullptr &&
           parts.back().shape->kind == Shape::Kind::trace;
  }
};

/// The first in the order of shrinking or, for a structure, the first of that variant.
Choice simplest(const Shape& shape, std::size_t variant = 0);

/// The order of shrinking. Signed words run 0, 1, -1, 2, -2 and so on. No choice may be open.
std::strong_ordering compare_words(IntType number, const Word& a, const Word& b);
std::strong_ordering compare(const Choice& a, const Choice& b);

std::uint64_t hash_of(const Choice& choice, std::uint64_t hash = 0);

/// The choice and all below it that are not open, each before its parts.
std::vector<Choice*> nodes_of(Choice& root);

Choice to_choice(const Shape& shape, const ir::Value& value);
ir::Value to_value(const Choice& choice);
Choice to_choice(const Shapes& shapes, const ir::Example& example);
ir::Example to_example(const Choice& root);

/// Adds a character or a byte to a text.
void append_element(std::string& text, const Domain& domain, const Word& element);

}  // namespace cambrian::search
