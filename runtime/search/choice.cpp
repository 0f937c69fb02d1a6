#include "search/choice.h"

#include <utf8.h>

#include "search/dice.h"

namespace cambrian::search {
namespace {

using Kind = Shape::Kind;

void collect(Choice& choice, std::vector<Choice*>& nodes) {
  if (choice.shape == nullptr) return;
  nodes.push_back(&choice);
  for (Choice& part : choice.parts) collect(part, nodes);
}

Choice structure(const Shape& shape, std::size_t variant, std::span<const ir::Value> payload) {
  Choice choice{.shape = &shape, .word = variant};
  for (const ir::Value& part : payload) {
    choice.parts.push_back(to_choice(*shape.variants[variant][choice.parts.size()], part));
  }
  return choice;
}

}  // namespace

Choice simplest(const Shape& shape, std::size_t variant) {
  if (shape.kind != Kind::structure) return {.shape = &shape};
  return {.shape = &shape,
          .word = variant,
          .parts = map_each(shape.variants[variant],
                            [](const Shape* field) { return simplest(*field); })};
}

std::strong_ordering compare_words(IntType number, const Word& a, const Word& b) {
  return std::pair(number.magnitude(a), number.is_negative(a)) <=>
         std::pair(number.magnitude(b), number.is_negative(b));
}

std::strong_ordering compare(const Choice& a, const Choice& b) {
  auto order = compare_words(a.shape->domain.number, a.word, b.word);
  if (order == 0) order = a.parts.size() <=> b.parts.size();
  if (order == 0 && a.has_trace()) order = a.moves().size() <=> b.moves().size();
  for (std::size_t i = 0; order == 0 && i < a.parts.size(); ++i) {
    order = compare(a.parts[i], b.parts[i]);
  }
  return order;
}

std::uint64_t hash_of(const Choice& choice, std::uint64_t hash) {
  hash = mixed(hash + choice.parts.size(), choice.word);
  for (const Choice& part : choice.parts) hash = hash_of(part, hash);
  return hash;
}

std::vector<Choice*> nodes_of(Choice& root) {
  std::vector<Choice*> nodes;
  collect(root, nodes);
  return nodes;
}

void append_element(std::string& text, const Domain& domain, const Word& element) {
  if (domain.kind == Domain::Kind::byte) {
    text += static_cast<char>(element.low());
  } else {
    utf8::append(static_cast<char32_t>(element.low()), text);
  }
}

Choice to_choice(const Shape& shape, const ir::Value& value) {
  if (shape.kind == Kind::word) return {.shape = &shape, .word = value.word};
  if (shape.kind == Kind::structure) return structure(shape, value.word.low(), value.values);
  Choice sequence{.shape = &shape};
  const Shape& element = *shape.element;
  const auto add = [&](std::uint64_t word) { sequence.parts.push_back({&element, word}); };
  if (element.domain.kind == Domain::Kind::character) {
    for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(value.bytes))) add(c);
  } else {
    for (const char c : value.bytes) add(static_cast<unsigned char>(c));
  }
  for (std::size_t i = 0; i < value.values.size(); ++i) {
    sequence.parts.push_back(shape.kind == Kind::map
                                 ? structure(element, 0, std::array{value.keys[i], value.values[i]})
                                 : to_choice(element, value.values[i]));
  }
  return sequence;
}

ir::Value to_value(const Choice& choice) {
  ir::Value value{.word = choice.word};
  for (const Choice& part : choice.parts) {
    if (choice.shape->kind == Kind::text) {
      append_element(value.bytes, part.shape->domain, part.word);
    } else if (choice.shape->kind == Kind::map) {
      value.keys.push_back(to_value(part.parts[0]));
      value.values.push_back(to_value(part.parts[1]));
    } else {
      value.values.push_back(to_value(part));
    }
  }
  return value;
}

Choice to_choice(const Shapes& shapes, const ir::Example& example) {
  Choice root = structure(shapes.root(), 0, example.inputs);
  if (shapes.move() == nullptr) return root;
  root.parts.push_back({.shape = shapes.root().variants[0].back()});
  for (const ir::Move& move : example.moves) {
    root.moves().push_back(structure(*shapes.move(), move.action, move.inputs));
  }
  return root;
}

ir::Example to_example(const Choice& root) {
  ir::Example example{.inputs = to_value(root).values};
  if (!root.has_trace()) return example;
  for (ir::Value& move : example.inputs.back().values) {
    example.moves.push_back({.action = move.word.low(), .inputs = std::move(move.values)});
  }
  example.inputs.pop_back();
  return example;
}

}  // namespace cambrian::search
