#include "search/replay_token.h"

#include <fmt/format.h>

#include "search/choices.h"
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

/// Hex digits. After an `n`, they are those of the negation, which is shorter.
std::string choice_text(const Word& choice) {
  return choice.top_bit() ? "n" + (-choice).hex() : choice.hex();
}

}  // namespace

std::string replay_token(const ir::Module& ir, const ir::Test& test, const ir::Inputs& inputs) {
  std::string token = test_key(ir, test);
  for (const std::vector<Word>& part : encode(ir, test, inputs))
    token += "." + join(map_each(part, choice_text), "-");
  return token;
}

std::optional<ir::Inputs> read_replay_token(const ir::Module& ir, const ir::Test& test,
                                            std::string_view token) {
  const std::vector<std::string_view> parts = split(token, ".");
  if (parts[0] != test_key(ir, test) || parts.size() != test.inputs.size() + 1) return std::nullopt;
  Choices choices(test.inputs.size());
  for (std::size_t i = 0; i < choices.size(); ++i) {
    for (const std::string_view text : split(parts[i + 1], "-")) {
      const bool is_negated = text.starts_with('n');
      const std::optional<Word> value = Word::parse(text.substr(is_negated ? 1 : 0), 16);
      if (!value) return std::nullopt;
      choices[i].push_back(is_negated ? -*value : *value);
    }
  }
  ir::Inputs inputs = decode(ir, test, choices);
  return encode(ir, test, inputs) == choices ? std::optional{std::move(inputs)} : std::nullopt;
}

}  // namespace cambrian::search
