#include "search/shrinking.h"

/// The passes of the shrinker that change only words.
namespace cambrian::search {
namespace {

using Trial = Shrinking::Trial;
using Leaves = std::vector<std::size_t>;

enum class Effort : std::uint8_t { quick, thorough };
/// Edits the rest of a draft, given how far its chosen words have just been lowered.
using Compensation = std::function<void(Draft&, const Word& lowered_by)>;

/// Tries the smaller distances that dropping, clearing or shifting bits gives, until one fails.
void vary_bits(const Word& distance, const std::function<Trial(const Word&)>& trial) {
  for (unsigned bit = distance.bit_width(); bit-- > 0;) {
    const Word power = Word{1} << bit;
    for (const Word& away :
         {distance & low_mask(bit), distance - power, distance >> (bit + 1), power}) {
      if (trial(away) == Trial::fails) return;
    }
  }
}

/// Looks for the least distance in `low..high` that fails, given that `high` does.
void bisect(Word low, Word high, const std::function<Trial(const Word&)>& trial) {
  constexpr std::uint64_t kMostSkipped = 32;
  // Where all neighbours are rejected time and again, it is a bound that rejects them.
  unsigned futile_skips = 0;
  while (low < high) {
    const Word middle = low + ((high - low) >> 1U);
    // A rejected candidate says nothing about its side, so its neighbours stand in.
    Word probe = middle;
    Trial result = trial(probe);
    while (result == Trial::rejected && futile_skips < 2 && probe - middle < kMostSkipped &&
           probe + 1 < high) {
      probe = probe + 1;
      result = trial(probe);
    }
    futile_skips += result == Trial::rejected ? 1 : 0;
    const bool only_rejections = result == Trial::rejected && probe + 1 == high;
    if (result == Trial::fails || only_rejections) {
      high = middle;
    } else {
      low = probe + 1;
    }
  }
}

bool fails_near(const Word& centre, std::uint64_t farthest,
                const std::function<Trial(const Word&)>& trial) {
  for (std::uint64_t away = 0; away <= farthest; ++away) {
    if (trial(centre + away) == Trial::fails || trial(centre - away) == Trial::fails) return true;
  }
  return false;
}

/// Most words are free down to some threshold, which is often far below the distance that fails.
Word first_threshold(Word high, const std::function<Trial(const Word&)>& trial) {
  for (unsigned bits = 4; bits < high.bit_width(); bits *= 2) {
    if (trial(Word{1} << bits) == Trial::fails) high = Word{1} << bits;
  }
  return high;
}

/// Moves some equal words, together, toward the simplest value of the first.
void lower(Shrinking& shrinking, const Leaves& leaves, Effort effort,
           const Compensation& compensate = {}) {
  if (leaves.back() >= shrinking.best().leaves.size()) return;
  const Domain domain = shrinking.best().leaves[leaves[0]].domain;
  const Word start = *shrinking.best().leaves[leaves[0]].word;
  const Word simplest = domain.simplest();
  if (start == simplest) return;
  Draft candidate = shrinking.draft();
  const bool is_below = domain.number.less(start, simplest);
  const Word distance = is_below ? simplest - start : start - simplest;
  const auto at = [&](const Word& value) {
    if (!domain.holds(value) || compare_words(domain.number, value, start) >= 0)
      return Trial::passes;
    for (const std::size_t leaf : leaves) *candidate.leaves[leaf].word = value;
    if (compensate) compensate(candidate, start - value);
    return shrinking.attempt(*candidate.root);
  };
  const auto on_this_side = [&](const Word& away) {
    return at(is_below ? simplest - away : simplest + away);
  };

  for (const std::size_t leaf : leaves) {
    const std::vector<Word>& listed = candidate.leaves[leaf].listed;
    if (std::ranges::any_of(listed, [&](const Word& value) { return at(value) == Trial::fails; }))
      return;
  }
  // Trying the simplest values in order finds the true minimum of a small type.
  constexpr std::uint64_t kSmallType = 256;
  const std::uint64_t scanned = effort == Effort::quick ? 4 : kSmallType;
  if (fails_near(simplest, std::min(Word{scanned - 1}, distance).low(), at)) return;
  const Word high = first_threshold(distance, on_this_side);
  // One that cannot go down by one, or by half, is seldom worth a search.
  if (effort == Effort::quick && high == distance && on_this_side(distance - 1) == Trial::passes &&
      on_this_side(distance >> 1U) == Trial::passes) {
    return;
  }
  const std::uint64_t before = shrinking.improvements();
  bisect(scanned, high, on_this_side);
  if (high != distance || shrinking.improvements() != before || effort == Effort::quick) return;
  // What is left are failures that do not begin at one threshold.
  if (at(is_below ? simplest + distance : simplest - distance + 1) == Trial::fails) return;
  vary_bits(distance, on_this_side);
}

/// Words that are equal often have to stay so, as a sender and its key in a map do.
Leaves equals_of(const Draft& best, std::size_t first) {
  Leaves group;
  for (std::size_t i = 0; i < best.leaves.size(); ++i) {
    const Draft::Leaf& leaf = best.leaves[i];
    if (leaf.domain.is_address() == best.leaves[first].domain.is_address() &&
        *leaf.word == *best.leaves[first].word) {
      group.push_back(i);
    }
  }
  return group;
}

/// Two values that must differ may each stand in several places, and have the wrong order.
void exchange_values(Shrinking& shrinking, std::size_t first) {
  for (std::size_t other = first + 1; other < shrinking.best().leaves.size(); ++other) {
    const Draft::Leaf& a = shrinking.best().leaves[first];
    const Draft::Leaf& b = shrinking.best().leaves[other];
    if (a.domain.is_address() != b.domain.is_address() ||
        compare_words(a.domain.number, *b.word, *a.word) >= 0) {
      continue;
    }
    const Leaves others = equals_of(shrinking.best(), other);
    if (others[0] != other) continue;
    const Leaves own = equals_of(shrinking.best(), first);
    const bool improved = shrinking.improves([&, high = *a.word, low = *b.word](Draft& draft) {
      for (const std::size_t leaf : own) *draft.leaves[leaf].word = low;
      for (const std::size_t leaf : others) *draft.leaves[leaf].word = high;
    });
    if (improved) return;
  }
}

void lower_each(Shrinking& shrinking, Effort effort) {
  for (std::size_t i = 0; i < shrinking.best().leaves.size() && shrinking.has_budget(); ++i) {
    const Leaves group = equals_of(shrinking.best(), i);
    if (group.size() > 1 && group[0] == i) lower(shrinking, group, effort);
    lower(shrinking, {i}, effort);
    if (effort == Effort::thorough && group[0] == i) exchange_values(shrinking, i);
  }
}

void trade(Shrinking& shrinking, std::size_t i, std::size_t j) {
  const Word first = *shrinking.best().leaves[i].word;
  const Domain domain = shrinking.best().leaves[j].domain;
  if (domain.is_address() != shrinking.best().leaves[i].domain.is_address()) return;
  const auto with_second = [&](const std::function<Word(const Word&, const Word&)>& value) {
    if (j >= shrinking.best().leaves.size()) return;
    const Word second = *shrinking.best().leaves[j].word;
    lower(shrinking, {i}, Effort::quick,
          [&](Draft& draft, const Word& by) { *draft.leaves[j].word = value(second, by); });
  };
  with_second([&](const Word& second, const Word& by) { return second - by; });
  with_second([&](const Word& second, const Word& by) { return second + by; });
  with_second([&](const Word&, const Word&) { return first; });
  with_second([&](const Word&, const Word&) { return domain.number.max(); });
  if (domain.number.is_signed)
    with_second([&](const Word&, const Word&) { return domain.number.min(); });
}

}  // namespace

void lower_words(Shrinking& shrinking) { lower_each(shrinking, Effort::quick); }
void lower_words_thoroughly(Shrinking& shrinking) { lower_each(shrinking, Effort::thorough); }

/// An earlier word counts for more, so lowering it is worth any change to a later one.
void trade_between_pairs(Shrinking& shrinking) {
  constexpr std::size_t kFarthestPartner = 16;
  const auto count = [&] { return shrinking.has_budget() ? shrinking.best().leaves.size() : 0; };
  for (std::size_t i = 0; i < count(); ++i) {
    for (std::size_t j = i + 1; j < count() && j <= i + kFarthestPartner; ++j)
      trade(shrinking, i, j);
  }
}

}  // namespace cambrian::search
