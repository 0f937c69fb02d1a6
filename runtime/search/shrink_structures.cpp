#include "search/shrinking.h"

/// The passes of the shrinker that remove, replace and move choices. A trace is one more sequence.
namespace cambrian::search {
namespace {

/// The passes over all pairs look no further than this.
constexpr std::size_t kFarthest = 48;

void erase(Choice& sequence, std::size_t first, std::size_t count = 1) {
  const auto begin = sequence.parts.begin() + static_cast<std::ptrdiff_t>(first);
  sequence.parts.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
}

/// Zero if there is no such sequence, or no budget left.
std::size_t size_of(const Shrinking& shrinking, std::size_t sequence) {
  const std::vector<Choice*>& all = shrinking.best().sequences;
  return shrinking.has_budget() && sequence < all.size() ? all[sequence]->parts.size() : 0;
}

std::size_t node_count(const Shrinking& shrinking) {
  return shrinking.has_budget() ? shrinking.best().nodes.size() : 0;
}

/// Offers each element of each sequence, again after it has led to an improvement.
void for_each_element(Shrinking& shrinking,
                      const std::function<bool(std::size_t sequence, std::size_t element)>& edit) {
  for (std::size_t sequence = 0; sequence < shrinking.best().sequences.size(); ++sequence) {
    for (std::size_t i = 0; i < size_of(shrinking, sequence);) {
      if (!edit(sequence, i)) ++i;
    }
  }
}

/// The numbers in a choice that are not zero.
std::vector<Word> numbers_in(Choice& choice) {
  std::vector<Word> numbers;
  for (const Choice* const node : nodes_of(choice)) {
    const bool is_number =
        node->shape->kind == Shape::Kind::word && !node->shape->domain.is_address();
    if (is_number && !node->word.is_zero()) numbers.push_back(node->word);
  }
  return numbers;
}

/// Drops an element, and makes up for it in one other word: as if that counted the elements, or
/// had what the element held added to it or taken from it.
bool drop_into_word(Shrinking& shrinking, std::size_t sequence, std::size_t element) {
  constexpr std::size_t kMostAmounts = 3;
  std::vector<Word> amounts = numbers_in(shrinking.best().sequences[sequence]->parts[element]);
  amounts.resize(std::min(amounts.size(), kMostAmounts));
  for (std::size_t i = amounts.size(); i-- > 0;) amounts.push_back(-amounts[i]);
  amounts.push_back(-Word{1});
  for (std::size_t leaf = 0; leaf < std::min(shrinking.best().leaves.size(), 2 * kFarthest);
       ++leaf) {
    if (shrinking.best().leaves[leaf].domain.is_address()) continue;
    const bool improved = std::ranges::any_of(amounts, [&](const Word& amount) {
      return shrinking.improves([&](Draft& draft) {
        const Draft::Leaf& changed = draft.leaves[leaf];
        *changed.word = changed.domain.number.wrap(*changed.word + amount);
        erase(*draft.sequences[sequence], element);
      });
    });
    if (improved) return true;
  }
  return false;
}

/// Drops an element, and lowers all numbers past `threshold`, as if they were positions or ids.
bool drop_and_renumber(Shrinking& shrinking, std::size_t sequence, std::size_t element,
                       const Word& threshold, const Shape* only) {
  return shrinking.improves([&](Draft& draft) {
    for (Choice* const node : draft.nodes) {
      const bool is_number =
          node->shape->kind == Shape::Kind::word && !node->shape->domain.is_address();
      if (is_number && node->word > threshold && node->word <= (2 * kFarthest) + 2 &&
          (only == nullptr || node->shape == only)) {
        node->word = node->word - 1;
      }
    }
    erase(*draft.sequences[sequence], element);
  });
}

bool holds(const Choice& outer, const Choice* inner) {
  return &outer == inner ||
         std::ranges::any_of(outer.parts, [&](const Choice& part) { return holds(part, inner); });
}

/// Another variant, with the parts of the old one that it has room for.
Choice with_variant(const Choice& old, std::size_t variant) {
  Choice changed = simplest(*old.shape, variant);
  std::vector<Choice> spare = old.parts;
  for (Choice& part : changed.parts) {
    const auto found = std::ranges::find(spare, part.shape, &Choice::shape);
    if (found == spare.end()) continue;
    part = std::move(*found);
    spare.erase(found);
  }
  return changed;
}

}  // namespace

/// Removes runs of elements from each sequence, the longest first.
void drop_runs(Shrinking& shrinking) {
  for (std::size_t sequence = 0; sequence < shrinking.best().sequences.size(); ++sequence) {
    for (std::size_t run = size_of(shrinking, sequence); run > 0; run /= 2) {
      for (std::size_t first = 0; first + run <= size_of(shrinking, sequence);) {
        if (!shrinking.improves(
                [&](Draft& draft) { erase(*draft.sequences[sequence], first, run); })) {
          first += run;
        }
      }
    }
  }
}

/// Makes all the words of a part zero at once, or a whole structure the simplest.
void simplify_parts(Shrinking& shrinking) {
  for (std::size_t i = 0; i < node_count(shrinking); ++i) {
    if (shrinking.best().nodes[i]->parts.empty()) continue;
    shrinking.improves([&](Draft& draft) {
      for (Choice* const node : nodes_of(*draft.nodes[i])) {
        if (node->shape->kind == Shape::Kind::word) node->word = 0;
      }
    });
    if (i >= node_count(shrinking) || shrinking.best().nodes[i]->shape->type == ir::kInvalid)
      continue;
    shrinking.improves([&](Draft& draft) { *draft.nodes[i] = simplest(*draft.nodes[i]->shape); });
  }
}

/// Removes a run of any length, or two elements that undo each other.
void drop_anywhere(Shrinking& shrinking) {
  for_each_element(shrinking, [&](std::size_t sequence, std::size_t first) {
    for (std::size_t last = std::min(size_of(shrinking, sequence), first + kFarthest);
         last-- > first + 1;) {
      const auto drop_run = [&](Draft& draft) {
        erase(*draft.sequences[sequence], first, last - first + 1);
      };
      const auto drop_ends = [&](Draft& draft) {
        erase(*draft.sequences[sequence], last);
        erase(*draft.sequences[sequence], first);
      };
      if (shrinking.improves(drop_run) || shrinking.improves(drop_ends)) return true;
    }
    return false;
  });
}

void drop_and_adjust(Shrinking& shrinking) {
  for_each_element(shrinking, [&](std::size_t sequence, std::size_t element) {
    if (drop_and_renumber(shrinking, sequence, element, element, nullptr)) return true;
    Set<const Shape*> shapes;
    for (const Choice* const node : shrinking.best().nodes) {
      if (node->shape->kind == Shape::Kind::word) shapes.insert(node->shape);
    }
    const auto renumbers = [&](const Shape* shape) {
      return drop_and_renumber(shrinking, sequence, element, element, shape) ||
             drop_and_renumber(shrinking, sequence, element, 0, shape);
    };
    return std::ranges::any_of(shapes, renumbers) || drop_into_word(shrinking, sequence, element);
  });
}

/// Exchanges two choices of one shape, or moves an element forward, so that the simpler is first.
/// A value that contains itself may also give way to a part of it.
void reorder(Shrinking& shrinking) {
  for (std::size_t i = 1; i < node_count(shrinking); ++i) {
    for (std::size_t j = i + 1, tried = 0; j < node_count(shrinking) && tried < kFarthest; ++j) {
      const Choice& first = *shrinking.best().nodes[i];
      const Choice& second = *shrinking.best().nodes[j];
      if (first.shape != second.shape || compare(second, first) >= 0) continue;
      ++tried;
      shrinking.improves([&, is_inside = holds(first, &second)](Draft& draft) {
        Choice moved = *draft.nodes[j];
        if (!is_inside) *draft.nodes[j] = *draft.nodes[i];
        *draft.nodes[i] = std::move(moved);
      });
    }
  }
  for_each_element(shrinking, [&](std::size_t sequence, std::size_t first) {
    for (std::size_t last = first + 2;
         last < std::min(size_of(shrinking, sequence), first + kFarthest); ++last) {
      const auto rotation = [&](std::size_t middle) {
        return [&, middle](Draft& draft) {
          const auto at = [&](std::size_t i) {
            return draft.sequences[sequence]->parts.begin() + static_cast<std::ptrdiff_t>(i);
          };
          std::rotate(at(first), at(middle), at(last + 1));
        };
      };
      for (const std::size_t middle : {last, first + 1}) {
        const std::vector<Choice>& parts = shrinking.best().sequences[sequence]->parts;
        if (compare(parts[middle], parts[first]) < 0 && shrinking.improves(rotation(middle)))
          return true;
      }
    }
    return false;
  });
}

/// Hands all the elements of a sequence, or its last, to the next one of the same shape.
void join_sequences(Shrinking& shrinking) {
  for (std::size_t i = 0; i < shrinking.best().sequences.size(); ++i) {
    for (bool goes_on = true; goes_on && size_of(shrinking, i) > 0;) {
      const std::vector<Choice*>& all = shrinking.best().sequences;
      std::size_t next = i + 1;
      while (next < all.size() && (all[next]->shape != all[i]->shape || holds(*all[i], all[next])))
        ++next;
      const auto hand_over = [&](std::size_t count) {
        return shrinking.improves([&](Draft& draft) {
          std::vector<Choice>& from = draft.sequences[i]->parts;
          std::vector<Choice>& to = draft.sequences[next]->parts;
          to.insert(to.begin(), from.end() - static_cast<std::ptrdiff_t>(count), from.end());
          from.resize(from.size() - count);
        });
      };
      goes_on = next < all.size() && (hand_over(all[i]->parts.size()) || hand_over(1));
    }
  }
}

/// Tries the earlier variants, and for a move any action in place of it and the next.
void change_variants(Shrinking& shrinking) {
  for (std::size_t i = 1; i < node_count(shrinking); ++i) {
    const auto is_past = [&](std::size_t variant) {
      const Choice& node = *shrinking.best().nodes[i];
      return node.shape->kind == Shape::Kind::structure && variant < node.word;
    };
    const auto with_words = [&](std::size_t variant, bool are_highest) {
      return shrinking.improves([&](Draft& draft) {
        *draft.nodes[i] = simplest(*draft.nodes[i]->shape, variant);
        for (Choice* const node : nodes_of(*draft.nodes[i])) {
          if (are_highest && node->shape->kind == Shape::Kind::word)
            node->word = node->shape->domain.high;
        }
      });
    };
    for (std::size_t variant = 0; i < node_count(shrinking) && is_past(variant); ++variant) {
      shrinking.improves(
          [&](Draft& draft) { *draft.nodes[i] = with_variant(*draft.nodes[i], variant); }) ||
          with_words(variant, false) || with_words(variant, true);
    }
  }
  for_each_element(shrinking, [&](std::size_t sequence, std::size_t first) {
    const std::size_t variants =
        shrinking.best().sequences[sequence]->shape->element->variants.size();
    for (std::size_t variant = 0;
         variants > 1 && variant < variants && first + 1 < size_of(shrinking, sequence);
         ++variant) {
      const bool improved = shrinking.improves([&](Draft& draft) {
        Choice& kept = draft.sequences[sequence]->parts[first];
        kept = with_variant(kept, variant);
        erase(*draft.sequences[sequence], first + 1);
      });
      if (improved) return true;
    }
    return false;
  });
}

}  // namespace cambrian::search
