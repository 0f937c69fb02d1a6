#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "support/containers.h"

/// The seeded generator of programs. Whatever rolls the dice twice in one expression does it inside
/// braces, where C++ fixes the order, so that a seed means the same under any compiler.
namespace cambrian::testing::generator {

using Text = std::string;
using Texts = std::vector<Text>;

/// The pattern, with the next part in place of each `$`.
Text fill(std::string_view pattern, const Texts& parts);

/// Each program uses only some of these, so it stays small and what it has meets more often.
enum class Feature : std::uint8_t {
  awkward_names,
  chains,
  context,
  deployments,
  events,
  externs,
  guards,
  hashes,
  map_order,
  math,
  named_code,
  panics,
  phases,
  sends,
  texts,
  transfers,
};

/// One way to go on. A weight of zero rules it out.
template <class Result>
struct Way {
  unsigned weight;
  std::function<Result()> make;
};
inline unsigned when(bool is_possible, unsigned weight) { return is_possible ? weight : 0; }

class Dice {
 public:
  /// Each attempt at a seed rolls differently.
  Dice(std::uint64_t seed, unsigned attempt);

  std::uint64_t bits() { return random_(); }
  std::size_t below(std::size_t count) { return bits() % count; }
  std::size_t between(std::size_t least, std::size_t most) {
    return least + below(most - least + 1);
  }
  bool chance(unsigned percent) { return below(100) < percent; }
  [[nodiscard]] bool has(Feature feature) const {
    return (features_ >> index_of(feature)) % 2 != 0;
  }
  [[nodiscard]] unsigned with(Feature feature, unsigned weight) const {
    return when(has(feature), weight);
  }
  /// Whether to leave out the care that keeps an expression from panicking.
  bool dares() { return chance(has(Feature::panics) ? 25 : 4); }

  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  Text one_of(const Texts& texts) { return pick(texts); }
  /// Favours the end of the list.
  template <class Item>
  Item pick_recent(const std::vector<Item>& items) {
    const std::size_t first = below(items.size());
    return items[std::max(first, below(items.size()))];
  }
  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }
  /// Between `least` and `most` results of `make`.
  template <class Make>
  auto several(std::size_t least, std::size_t most, const Make& make) {
    std::vector<decltype(make())> made(between(least, most));
    for (auto& item : made) item = make();
    return made;
  }

  template <class Result = Text>
  Result choose(const std::vector<Way<std::type_identity_t<Result>>>& ways) {
    std::size_t total = 0;
    for (const Way<Result>& way : ways) total += way.weight;
    auto chosen = ways.begin();
    for (std::size_t left = below(total); left >= chosen->weight; ++chosen) left -= chosen->weight;
    return chosen->make();
  }

  /// A name that is new in the program.
  Text fresh(std::string_view stem);
  /// A name that no program of another seed has either, so that several can share a file.
  Text global(std::string_view stem);
  /// Distinct names for fields or parameters. Some are words that Solidity or Lean reserves.
  Texts labels(std::size_t count);

 private:
  std::uint64_t seed_;
  std::mt19937_64 random_;
  std::uint64_t features_;
  unsigned names_ = 0;
};

template <class Item, class Test>
std::vector<Item> those(std::vector<Item> items, const Test& test) {
  std::erase_if(items, [&](const Item& item) { return !std::invoke(test, item); });
  return items;
}

}  // namespace cambrian::testing::generator
