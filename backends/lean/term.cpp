#include "lean/term.h"

#include "support/containers.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

using Shape = Term::Shape;

std::string listed(const TermList& terms) {
  return join(map_each(terms, [](const Term& term) { return term.text; }));
}

}  // namespace

Term atom(std::string text) { return {.text = std::move(text)}; }
Term compound(std::string text) { return {.text = std::move(text), .shape = Shape::compound}; }

Term applied(std::string function, const TermList& arguments) {
  for (const Term& argument : arguments) function += " " + argument.argument();
  return {.text = std::move(function),
          .shape = arguments.empty() ? Shape::atom : Shape::application};
}

Term performed(const Term& action) {
  return {.text = fmt::format("(← {})", action.text), .action = action.text};
}

Term list_of(const TermList& elements) {
  return {.text = fmt::format("[{}]", listed(elements)),
          .needs_type = elements.empty() || elements[0].needs_type};
}

Term tuple_of(const TermList& components) {
  if (components.size() == 1) return components[0];
  return {.text = fmt::format("({})", listed(components)),
          .needs_type = std::ranges::any_of(components, &Term::needs_type)};
}

Term product_of(const TermList& types) {
  if (types.size() <= 1) return types.empty() ? atom("Unit") : types[0];
  const auto factor = [](const Term& type) { return type.within(Shape::application); };
  return compound(join(map_each(types, factor), " × "));
}

Term component(const Term& tuple, std::size_t position, std::size_t count) {
  if (count == 1) return tuple;
  return position == 0 ? tuple.dot("1") : component(tuple.dot("2"), position - 1, count - 1);
}

TermList components(const Term& tuple, std::size_t count) {
  TermList parts(count);
  for (std::size_t i = 0; i < count; ++i) parts[i] = component(tuple, i, count);
  return parts;
}

}  // namespace cambrian::lean
