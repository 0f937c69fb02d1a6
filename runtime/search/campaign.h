#pragma once

#include <optional>

#include "search/choice.h"
#include "search/plan.h"
#include "search/subject.h"

/// Running many cases of one fuzz instance or invariant until one fails.
namespace cambrian::search {

struct Tally {
  std::uint64_t passed = 0;
  std::uint64_t rejected = 0;  ///< Cases, and not moves.
  std::uint64_t calls = 0;
  std::vector<ir::MoveCounts> moves;  ///< By action.
  /// The choices of the first case that failed or was exhausted.
  std::optional<Choice> failure;
  /// If the search gave up: the step that rejected the most cases.
  std::optional<std::size_t> gave_up_at;
  bool covers_domain = false;  ///< Every possible case has been run.
  bool is_interrupted = false;

  [[nodiscard]] bool ends_search() const { return failure || gave_up_at; }
};

/// Counts which steps reject.
class Rejections {
 public:
  explicit Rejections(const Subject& subject) : counts_(subject.steps.size()) {}

  void add(std::size_t step) { ++counts_[step]; }
  [[nodiscard]] std::size_t worst_step() const {
    return static_cast<std::size_t>(std::ranges::max_element(counts_) - counts_.begin());
  }

 private:
  std::vector<std::uint64_t> counts_;
};

/// Runs every case of a property in turn. Empty if there are too many for that.
std::optional<Tally> enumerate(const Subject& subject, const Plan& plan, Control& control);

/// Draws cases, blindly and with guidance. For a count of runs, the result depends on the seed and
/// the test, and not on `jobs`.
Tally sample(const Subject& subject, const Plan& plan, Control& control);

}  // namespace cambrian::search
