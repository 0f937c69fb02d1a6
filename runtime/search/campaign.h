#pragma once

#include <atomic>
#include <optional>

#include "search/choices.h"

/// Running many cases of one fuzz instance until one fails.
namespace cambrian::search {

/// Shared with whoever shows progress or interrupts.
struct Control {
  std::atomic<bool> interrupted = false;
  std::atomic<std::uint64_t> cases = 0;
};

struct Plan {
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  std::optional<double> seconds;  ///< Replaces `runs`.
  std::uint32_t max_size = 0;
  std::uint32_t max_local_rejects = 0;
  unsigned jobs = 1;

  /// Whether more than one thread would have anything to do.
  [[nodiscard]] bool is_long() const;
};

struct Tally {
  std::uint64_t passed = 0;
  std::uint64_t rejected = 0;
  /// The choices of the first case that failed or was exhausted.
  std::optional<Choices> failure;
  /// If the search gave up: the step that rejected the most cases.
  std::optional<std::size_t> gave_up_at;
  bool covers_domain = false;  ///< Every possible case has been run.
  bool is_interrupted = false;
};

/// Counts which steps reject.
class Rejections {
 public:
  explicit Rejections(const ir::Case& test) : counts_(test.steps.size()) {}

  void add(const engine::Machine& machine) { ++counts_[machine.last_step()]; }
  [[nodiscard]] std::size_t worst_step() const {
    return static_cast<std::size_t>(std::ranges::max_element(counts_) - counts_.begin());
  }

 private:
  std::vector<std::uint64_t> counts_;
};

/// Runs every case in turn. Empty if there are too many for that.
std::optional<Tally> enumerate(const ir::Module& ir, const ir::Test& test,
                               const engine::Program& program, const Plan& plan, Control& control);

/// Draws cases. For a count of runs, the result depends on the seed and the test, and not on
/// `jobs`.
Tally sample(const ir::Module& ir, const ir::Test& test, const engine::Program& program,
             const Plan& plan, Control& control);

}  // namespace cambrian::search
