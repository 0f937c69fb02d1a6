#include "testing/dice.h"

#include <fmt/format.h>

namespace cambrian::testing::generator {

Text fill(std::string_view pattern, const Texts& parts) {
  Text filled;
  std::size_t next = 0;
  for (const char c : pattern) {
    if (c == '$') {
      filled += parts.at(next++);
    } else {
      filled += c;
    }
  }
  return filled;
}

Dice::Dice(std::uint64_t seed, unsigned attempt)
    : seed_(seed), random_(seed ^ (std::uint64_t{attempt} << 56U)), features_(random_()) {}

Text Dice::fresh(std::string_view stem) { return fmt::format("{}{}", stem, ++names_); }

Text Dice::global(std::string_view stem) { return fresh(fmt::format("{}{}_", stem, seed_)); }

Texts Dice::labels(std::size_t count) {
  Texts awkward{"at",   "after",  "block", "data", "default", "do",    "end",  "ether", "fun",
                "have", "hex",    "int8",  "key",  "mk",      "of",    "open", "rec",   "self",
                "tag",  "memory", "then",  "this", "tx",      "value", "world"};
  shuffle(awkward);
  Texts names;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_awkward = has(Feature::awkward_names) && i < awkward.size() && chance(50);
    names.push_back(is_awkward ? awkward[i] : fresh("p"));
  }
  return names;
}

}  // namespace cambrian::testing::generator
