#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace cambrian::lean {

/// A Lean term. A checked operation stands in it as `(← ...)`, which the enclosing `do` block runs
/// first, from left to right.
struct Term {
  enum class Shape : std::uint8_t { atom, application, relation, compound };

  std::string text;
  Shape shape = Shape::atom;
  bool is_prop = false;     ///< A proposition, where the core has a `bool`.
  bool needs_type = false;  ///< Only its context gives it one, as with a numeral.
  std::string action;       ///< If the term is `(← action)`.

  /// The text, in parentheses if it is looser than `limit`.
  [[nodiscard]] std::string within(Shape limit) const {
    return shape <= limit ? text : fmt::format("({})", text);
  }
  [[nodiscard]] std::string argument() const { return within(Shape::atom); }
  [[nodiscard]] Term dot(std::string_view field) const {
    return {.text = fmt::format("{}.{}", argument(), field)};
  }
};
using TermList = std::vector<Term>;

Term atom(std::string text);
Term compound(std::string text);
/// `function a b`
Term applied(std::string function, const TermList& arguments);
/// `(← action)`
Term performed(const Term& action);
Term list_of(const TermList& elements);
/// A tuple of none is `()`, and a tuple of one is that one. So it is for the next two.
Term tuple_of(const TermList& components);
Term product_of(const TermList& types);
Term component(const Term& tuple, std::size_t position, std::size_t count);
TermList components(const Term& tuple, std::size_t count);

}  // namespace cambrian::lean
