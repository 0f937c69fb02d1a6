#pragma once

#include "search/dice.h"
#include "search/problem.h"

namespace cambrian::search {

/// Looks for values under which all conditions of a problem hold, by local search. A step inverts
/// the operations between a false condition and one unknown, follows a secant, or changes an
/// unknown at random. It then mends what that broke through other unknowns, and is kept if the
/// conditions are no further from holding.
class Solver {
 public:
  Solver(Problem& problem, Dice& dice);

  /// Leaves the best values that it finds within that much work. True if they are a solution.
  /// The unknowns in `fixed` keep their values.
  bool solve(std::uint64_t budget, Problem::Mask fixed = 0);

 private:
  using Mask = Problem::Mask;
  static constexpr std::size_t kNone = ~std::size_t{0};

  double cost();
  [[nodiscard]] double residual(const Condition& c) const;
  /// A false condition that an unknown outside `locked` could mend, other than `except`.
  std::size_t false_condition(Mask locked, std::size_t except);
  std::size_t any_of(Mask unknowns);

  void step(std::size_t condition);
  void satisfy(const Condition& c, Mask& locked);
  void steer(TermId id, Word target, Mask& locked);
  void mend(Mask locked, std::size_t except);
  void follow_secant(std::size_t condition, std::size_t unknown);
  void disturb(std::size_t unknown);
  /// Leaves a local minimum, and returns the new cost.
  double escape(unsigned& stalled);

  Problem& problem_;
  Dice& dice_;
  Mask fixed_ = 0;
  bool is_relative_;  ///< Whether a gap counts in proportion to the size of its sides.
  std::vector<double> weights_;
  std::vector<Word> origin_;
};

/// Writes the problem's values into the choices that the tape was made from, which must still be
/// there. False, and nothing is written, if none differs or one may not be the instance that it is.
bool write_back(const Problem& problem, const Tape& tape);

}  // namespace cambrian::search
