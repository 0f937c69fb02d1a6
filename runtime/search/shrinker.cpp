#include "search/shrinker.h"

#include <functional>
#include <map>

namespace cambrian::search {
namespace {

using ir::Inputs;
using ir::Value;

/// Signed values run 0, 1, -1, 2, -2 and so on.
std::strong_ordering compare_words(IntType number, const Word& a, const Word& b) {
  return std::pair(number.magnitude(a), number.is_negative(a)) <=>
         std::pair(number.magnitude(b), number.is_negative(b));
}

std::strong_ordering compare_values(const ir::Module& ir, ir::TypeId type, const Value& a,
                                    const Value& b) {
  if (!ir.is_map(type)) return compare_words(ir[type].number, a.word, b.word);
  auto order = a.keys.size() <=> b.keys.size();
  for (std::size_t i = 0; order == 0 && i < a.keys.size(); ++i) {
    order = compare_words(ir[ir[type].key].number, a.keys[i], b.keys[i]);
    if (order == 0) order = compare_values(ir, ir[type].value, a.values[i], b.values[i]);
  }
  return order;
}

/// The words and maps of some inputs, in order, to edit in place.
struct Parts {
  struct Leaf {
    Word* word;
    Domain domain;
  };

  Parts(Inputs& inputs, const std::vector<std::vector<Domain>>& domains) {
    for (std::size_t i = 0; i < inputs.size(); ++i) add(inputs[i], domains[i]);
  }

  void add(Value& value, std::span<const Domain> domains) {
    if (domains.size() == 1) {
      leaves.push_back({.word = &value.word, .domain = domains[0]});
      return;
    }
    maps.push_back(&value);
    for (std::size_t i = 0; i < value.keys.size(); ++i) {
      leaves.push_back({.word = &value.keys[i], .domain = domains[0]});
      add(value.values[i], domains.subspan(1));
    }
  }

  std::vector<Leaf> leaves;
  std::vector<Value*> maps;
};

/// A copy of the best inputs so far, which a pass edits into candidates.
struct Draft {
  Draft(Inputs best, const std::vector<std::vector<Domain>>& domains)
      : inputs(std::move(best)), parts(inputs, domains) {}

  Inputs inputs;
  Parts parts;
};

class Shrinker {
 public:
  Shrinker(Replayer& replayer, const Inputs& failing, std::uint64_t budget,
           const std::atomic<bool>& stop)
      : replayer_(replayer),
        best_(replayer.run(failing)),
        domains_(replayer.domains()),
        budget_(budget),
        stop_(stop) {
    seen_[encode(replayer.ir(), replayer.test(), best_.inputs)] = Trial::fails;
  }

  Shrunk run() {
    // The passes over pairs cost the most, so they wait until the others are stuck.
    for (std::uint64_t before = ~improvements_; before != improvements_ && has_budget();) {
      before = improvements_;
      drop_entries();
      lower_equal_words();
      for (std::size_t i = 0; i < leaf_count(); ++i) lower({i}, Effort::thorough, {});
      if (before == improvements_) reorder_entries();
      if (before == improvements_) trade_between_pairs();
    }
    return {.inputs = std::move(best_.inputs), .steps = steps_};
  }

 private:
  enum class Trial : std::uint8_t { fails, passes, rejected };
  enum class Effort : std::uint8_t { quick, thorough };
  /// Edits the rest of a draft, given how far its chosen words have just been lowered.
  using Compensation = std::function<void(Parts&, const Word& lowered_by)>;

  [[nodiscard]] bool has_budget() const {
    return steps_ < budget_ && !stop_.load(std::memory_order_relaxed);
  }
  [[nodiscard]] Draft draft() const { return {best_.inputs, domains_}; }
  [[nodiscard]] std::size_t leaf_count() const {
    return has_budget() ? draft().parts.leaves.size() : 0;
  }

  /// Runs a candidate, unless it has been run, and keeps it if it is an improvement.
  Trial attempt(const Inputs& candidate) {
    if (!has_budget()) return Trial::passes;
    const auto [entry, is_new] =
        seen_.try_emplace(encode(replayer_.ir(), replayer_.test(), candidate), Trial::passes);
    if (!is_new) return entry->second;
    ++steps_;
    Replay replay = replayer_.run(entry->first);
    if (replay.outcome == engine::Outcome::rejected) entry->second = Trial::rejected;
    if (replay.outcome == best_.outcome && replay.failure == best_.failure)
      entry->second = Trial::fails;
    seen_.try_emplace(encode(replayer_.ir(), replayer_.test(), replay.inputs), entry->second);
    if (entry->second == Trial::fails &&
        is_simpler(replayer_.ir(), replayer_.test(), replay.inputs, best_.inputs)) {
      best_ = std::move(replay);
      domains_ = replayer_.domains();
      ++improvements_;
    }
    return entry->second;
  }

  /// Whether the edit of the best inputs improved on them.
  bool improves(const std::function<void(Parts&)>& edit) {
    Draft candidate = draft();
    edit(candidate.parts);
    const std::uint64_t before = improvements_;
    attempt(candidate.inputs);
    return improvements_ != before;
  }

  [[nodiscard]] std::optional<std::size_t> size_of_map(std::size_t map) const {
    const Draft current = draft();
    if (!has_budget() || map >= current.parts.maps.size()) return std::nullopt;
    return current.parts.maps[map]->keys.size();
  }

  /// Removes runs of entries from each map, the longest first.
  void drop_entries() {
    for (std::size_t map = 0; size_of_map(map); ++map) {
      for (std::size_t run = size_of_map(map).value_or(0); run > 0; run /= 2) {
        for (std::size_t first = 0; first + run <= size_of_map(map).value_or(0);) {
          const bool dropped = improves([&](Parts& parts) {
            const auto drop = [&](auto& items) {
              const auto begin = items.begin() + static_cast<std::ptrdiff_t>(first);
              items.erase(begin, begin + static_cast<std::ptrdiff_t>(run));
            };
            drop(parts.maps[map]->keys);
            drop(parts.maps[map]->values);
          });
          if (!dropped) first += run;
        }
      }
    }
  }

  void reorder_entries() {
    for (std::size_t map = 0; size_of_map(map); ++map) {
      for (std::size_t i = 1; i < size_of_map(map).value_or(0); ++i) {
        improves([&](Parts& parts) {
          std::swap(parts.maps[map]->keys[i - 1], parts.maps[map]->keys[i]);
          std::swap(parts.maps[map]->values[i - 1], parts.maps[map]->values[i]);
        });
      }
    }
  }

  /// Words that are equal often have to stay so, as a sender and its key in a map do.
  void lower_equal_words() {
    for (std::size_t i = 0; i < leaf_count(); ++i) {
      const Draft current = draft();
      const std::vector<Parts::Leaf>& leaves = current.parts.leaves;
      std::vector<std::size_t> group;
      for (std::size_t j = 0; j < leaves.size(); ++j) {
        const bool is_same_sort = (leaves[j].domain.kind == Domain::Kind::number) ==
                                  (leaves[i].domain.kind == Domain::Kind::number);
        if (is_same_sort && *leaves[j].word == *leaves[i].word) group.push_back(j);
      }
      if (group.size() > 1 && group[0] == i) lower(group, Effort::thorough, {});
    }
  }

  /// An earlier word counts for more, so lowering it is worth any change to a later one.
  void trade_between_pairs() {
    constexpr std::size_t kFarthestPartner = 16;
    for (std::size_t i = 0; i < leaf_count(); ++i) {
      for (std::size_t j = i + 1; j < leaf_count() && j <= i + kFarthestPartner; ++j) {
        const Draft current = draft();
        const Word first = *current.parts.leaves[i].word;
        const Word second = *current.parts.leaves[j].word;
        const Domain& domain = current.parts.leaves[j].domain;
        const auto with_second = [&](const std::function<Word(const Word&)>& value) {
          lower({i}, Effort::quick, [&](Parts& parts, const Word& by) {
            if (j < parts.leaves.size()) *parts.leaves[j].word = value(by);
          });
        };
        with_second([&](const Word& by) { return second - by; });
        with_second([&](const Word& by) { return second + by; });
        with_second([&](const Word&) { return first; });
        with_second([&](const Word&) { return domain.number.max(); });
        if (domain.number.is_signed) with_second([&](const Word&) { return domain.number.min(); });
      }
    }
  }

  /// Moves some equal words, together, toward the simplest value of the first.
  void lower(const std::vector<std::size_t>& leaves, Effort effort,
             const Compensation& compensate) {
    Draft candidate = draft();
    if (leaves.back() >= candidate.parts.leaves.size()) return;
    const Domain domain = candidate.parts.leaves[leaves[0]].domain;
    const Word start = *candidate.parts.leaves[leaves[0]].word;
    const Word simplest = domain.simplest();
    const bool is_below = domain.number.less(start, simplest);
    const Word distance = is_below ? simplest - start : start - simplest;
    const auto at = [&](const Word& value) {
      if (!domain.holds(value) || compare_words(domain.number, value, start) >= 0)
        return Trial::passes;
      for (const std::size_t leaf : leaves) *candidate.parts.leaves[leaf].word = value;
      if (compensate) compensate(candidate.parts, start - value);
      return attempt(candidate.inputs);
    };
    const auto on_this_side = [&](const Word& away) {
      return at(is_below ? simplest - away : simplest + away);
    };

    // Trying the simplest values in order finds the true minimum of a small type.
    constexpr std::uint64_t kSmallType = 256;
    const std::uint64_t scanned = effort == Effort::quick ? 4 : kSmallType;
    for (std::uint64_t away = 0; away < scanned && away <= distance; ++away) {
      if (at(simplest + away) == Trial::fails || at(simplest - away) == Trial::fails) return;
    }
    const std::uint64_t before = improvements_;
    bisect(scanned, distance, on_this_side);
    if (distance < scanned || improvements_ != before || effort == Effort::quick) return;
    // What is left are failures that do not begin at one threshold.
    if (at(is_below ? simplest + distance : simplest - distance + 1) == Trial::fails) return;
    vary_bits(distance, on_this_side);
  }

  /// Tries the smaller distances that dropping, clearing or shifting bits gives, until one fails.
  static void vary_bits(const Word& distance, const std::function<Trial(const Word&)>& trial) {
    for (unsigned bit = distance.bit_width(); bit-- > 0;) {
      const Word power = Word{1} << bit;
      for (const Word& away :
           {distance & low_mask(bit), distance - power, distance >> (bit + 1), power}) {
        if (trial(away) == Trial::fails) return;
      }
    }
  }

  /// Looks for the least distance in `low..high` that fails, given that `high` does.
  static void bisect(Word low, Word high, const std::function<Trial(const Word&)>& trial) {
    constexpr std::uint64_t kMostSkipped = 32;
    while (low < high) {
      const Word middle = low + ((high - low) >> 1U);
      // A rejected candidate says nothing about its side, so its neighbours stand in.
      Word probe = middle;
      Trial result = trial(probe);
      while (result == Trial::rejected && probe - middle < kMostSkipped && probe + 1 < high) {
        probe = probe + 1;
        result = trial(probe);
      }
      const bool only_rejections = result == Trial::rejected && probe + 1 == high;
      if (result == Trial::fails || only_rejections) {
        high = middle;
      } else {
        low = probe + 1;
      }
    }
  }

  Replayer& replayer_;
  Replay best_;
  std::vector<std::vector<Domain>> domains_;
  std::uint64_t budget_;
  const std::atomic<bool>& stop_;
  std::map<Choices, Trial> seen_;
  std::uint64_t steps_ = 0;
  std::uint64_t improvements_ = 0;
};

}  // namespace

bool is_simpler(const ir::Module& ir, const ir::Case& test, const Inputs& a, const Inputs& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const auto order = compare_values(ir, ir[test.inputs[i].local].type, a[i], b[i]);
    if (order != 0) return order < 0;
  }
  return false;
}

Shrunk shrink(Replayer& replayer, const Inputs& failing, std::uint64_t budget,
              const std::atomic<bool>& stop) {
  return Shrinker(replayer, failing, budget, stop).run();
}

}  // namespace cambrian::search
