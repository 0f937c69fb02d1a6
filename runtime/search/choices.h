#pragma once

#include <span>
#include <vector>

#include "engine/machine.h"

/// Every input is built from a sequence of *choices*. A word is one choice: its value. A map is its
/// number of entries, and then each key and value. Random drawing, enumeration, replay and
/// shrinking differ only in who makes the choices, and no choice can leave its domain.
namespace cambrian::search {

/// The choices of a case, by input. An input that the case never came to draw has none.
using Choices = std::vector<std::vector<Word>>;

Choices encode(const ir::Module& ir, const ir::Case& test, const ir::Inputs& inputs);
ir::Inputs decode(const ir::Module& ir, const ir::Case& test, const Choices& choices);

/// What one choice may be.
struct Domain {
  enum class Kind : std::uint8_t {
    number,
    address,  ///< In a range that the user gave.
    account,  ///< Any address that is a plain account.
    size,     ///< Of a map.
  };

  Kind kind = Kind::number;
  IntType number;
  Word low;
  Word high;

  [[nodiscard]] bool holds(const Word& value) const { return value - low <= high - low; }
  /// The value in the domain that is nearest to this one.
  [[nodiscard]] Word nearest(const Word& value) const;
  /// The first value in the order of shrinking.
  [[nodiscard]] Word simplest() const { return nearest(0); }
};

/// Where in its input a choice stands.
struct Position {
  const engine::DrawSite& site;
  const engine::Machine& machine;
  std::optional<std::size_t> entry;  ///< For a key: which of its map's it is.
};

/// The domains of an input's keys, level by level, and last that of its words.
std::vector<Domain> domains_of(const ir::Module& ir, ir::TypeId type);

/// Builds inputs from the choices that `Chooser::choose(domain, position)` makes, and records them.
template <class Chooser>
class Builder final : public engine::InputSource {
 public:
  Builder(const ir::Module& ir, const ir::Case& test, Chooser chooser)
      : chooser_(std::move(chooser)),
        domains_(
            map_each(test.inputs,
                     [&](const ir::Input& input) { return domains_of(ir, ir[input.local].type); })),
        choices_(test.inputs.size()) {}

  engine::Outcome run(engine::Machine& machine) {
    for (std::vector<Word>& part : choices_) part.clear();
    return machine.run(*this);
  }

  Word draw(const engine::DrawSite& site, engine::Machine& machine) override {
    std::vector<Domain>& domains = domains_[site.input];
    if (site.has_range) {
      Domain& range = domains.front();
      range.kind = range.kind == Domain::Kind::number ? range.kind : Domain::Kind::address;
      range.low = machine[site.low];
      range.high = machine[site.high];
    }
    return domains.size() == 1 ? choose(domains[0], {.site = site, .machine = machine})
                               : build_map(domains, site, machine);
  }

  Chooser& chooser() { return chooser_; }
  [[nodiscard]] const Choices& choices() const { return choices_; }
  /// As they were in the latest case.
  [[nodiscard]] const std::vector<std::vector<Domain>>& domains() const { return domains_; }

 private:
  [[gnu::always_inline]] Word choose(const Domain& domain, const Position& position) {
    const Word chosen = chooser_.choose(domain, position);
    choices_[position.site.input].push_back(chosen);
    return chosen;
  }

  Word build_map(std::span<const Domain> domains, const engine::DrawSite& site,
                 engine::Machine& machine) {
    static constexpr Domain kSizes{.kind = Domain::Kind::size, .high = engine::kMostMapEntries};
    const std::uint64_t size = choose(kSizes, {.site = site, .machine = machine}).low();
    if (size == 0) return 0;
    const engine::Handle map = machine.world().new_map();
    for (std::size_t i = 0; i < size; ++i) {
      const Word key = choose(domains[0], {.site = site, .machine = machine, .entry = i});
      const Word value = domains.size() == 2
                             ? choose(domains[1], {.site = site, .machine = machine})
                             : build_map(domains.subspan(1), site, machine);
      machine.world().put(map, key, value);
    }
    return map;
  }

  Chooser chooser_;
  std::vector<std::vector<Domain>> domains_;
  Choices choices_;
};

}  // namespace cambrian::search
