#pragma once

#include "search/tape.h"

namespace cambrian::search {

/// The part of a tape that bears on some conditions, with values that can be changed.
class Problem {
 public:
  /// A set of its variables.
  using Mask = std::uint64_t;

  struct Unknown {
    TermId term = 0;
    std::size_t variable = 0;  ///< On the tape.
    Domain domain;
  };

  /// The first condition is `goal`. The others are those of `kept` that changes for its sake may
  /// break.
  Problem(const Tape& tape, const Condition& goal, const std::vector<const Condition*>& kept);

  [[nodiscard]] Mask mask_of(const Condition& c) const { return masks[c.left] | masks[c.right]; }
  [[nodiscard]] bool holds(const Condition& c) const {
    return c.holds(values[c.left], values[c.right]);
  }
  /// Gives an unknown the nearest value in its domain, and recomputes what follows from it.
  void set(std::size_t unknown, const Word& value);

  std::vector<Term> terms;  ///< The `left` of a variable is its number among the unknowns.
  std::vector<Word> values;
  std::vector<Mask> masks;   ///< The unknowns that each term depends on.
  std::vector<Mask> levers;  ///< Those that it depends on other than through a hash.
  std::vector<Unknown> unknowns;
  std::vector<Condition> conditions;
  std::uint64_t work = 0;  ///< In the units of `Machine::work`.

 private:
  void add_unknowns(const Tape& tape, const Condition& condition, std::size_t limit);
  void spread(const Tape& tape);
  Word hash(TermId id);
  TermId copy(const Tape& tape, TermId id);

  // By term of the tape.
  std::vector<Mask> tape_masks_;
  std::vector<bool> is_visited_;
  std::vector<TermId> copies_;
};

}  // namespace cambrian::search
