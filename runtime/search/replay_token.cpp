#include "search/replay_token.h"

#include <fmt/format.h>

#include "search/choice.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::search {
namespace {

std::string test_key(const ir::Module& ir, const ir::Test& test) {
  constexpr unsigned kDigits = 8;
  return (keccak256(fmt::format("{}\n{}", ir[test.subject].name, test.title)) &
          low_mask(kDigits * 4))
      .hex(kDigits);
}

/// Whether the choice is written as a word before its parts: its value, variant or size.
bool has_word(const Shape& shape) { return shape.variants.size() != 1; }

/// Each word is in hex digits. After an `n`, they are those of the negation, which is shorter.
void write(const Choice& choice, std::vector<std::string>& words) {
  const Word word = choice.shape->is_sequence() ? choice.parts.size() : choice.word;
  if (has_word(*choice.shape)) words.push_back(word.top_bit() ? "n" + (-word).hex() : word.hex());
  for (const Choice& part : choice.parts) write(part, words);
}

bool read(const Shape& shape, std::span<const std::string_view>& rest, Choice& out,
          unsigned depth) {
  constexpr unsigned kDeepest = 1000;
  Word word;
  if (has_word(shape)) {
    if (rest.empty() || depth > kDeepest) return false;
    const bool is_negated = rest.front().starts_with('n');
    const std::optional<Word> digits = Word::parse(rest.front().substr(is_negated ? 1 : 0), 16);
    if (!digits) return false;
    word = is_negated ? -*digits : *digits;
    rest = rest.subspan(1);
  }
  out = {.shape = &shape, .word = shape.is_sequence() ? 0 : word};
  const auto read_part = [&](const Shape* part) {
    return read(*part, rest, out.parts.emplace_back(), depth + 1);
  };
  if (shape.kind == Shape::Kind::word) {
    return shape.domain.is_address() ? shape.domain.holds(word)
                                     : shape.domain.nearest(word) == word;
  }
  if (shape.kind == Shape::Kind::structure) {
    return word < shape.variants.size() &&
           std::ranges::all_of(shape.variants[word.low()], read_part);
  }
  // Elements that take no words must not make a short token stand for any number of them.
  constexpr Word kLongest = 1U << 20U;
  return word <= kLongest && std::ranges::all_of(std::vector(word.low(), shape.element), read_part);
}

}  // namespace

std::string replay_token(const ir::Module& ir, const ir::Test& test, const ir::Example& example) {
  const Shapes shapes(ir, test);
  std::string token = test_key(ir, test);
  for (const Choice& part : to_choice(shapes, example).parts) {
    std::vector<std::string> words;
    write(part, words);
    token += "." + join(words, "-");
  }
  return token;
}

std::optional<ir::Example> read_replay_token(const ir::Module& ir, const ir::Test& test,
                                             std::string_view token) {
  const std::vector<std::string_view> parts = split(token, ".");
  if (parts[0] != test_key(ir, test)) return std::nullopt;
  const Shapes shapes(ir, test);
  const Shape::Fields& fields = shapes.root().variants[0];
  if (parts.size() != fields.size() + 1) return std::nullopt;
  Choice root{.shape = &shapes.root()};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    std::vector<std::string_view> words = split(parts[i + 1], "-");
    if (parts[i + 1].empty()) words.clear();
    std::span<const std::string_view> rest = words;
    if (!read(*fields[i], rest, root.parts.emplace_back(), 0) || !rest.empty()) return std::nullopt;
  }
  return to_example(root);
}

}  // namespace cambrian::search
