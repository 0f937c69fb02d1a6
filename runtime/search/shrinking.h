#pragma once

#include <functional>

#include "search/shrinker.h"

/// The parts of the shrinker.
namespace cambrian::search {

/// A copy of the best case so far, which a pass edits into candidates. An edit that adds or removes
/// choices spoils the lists.
struct Draft {
  struct Leaf {
    Word* word;
    Domain domain;
    std::vector<Word> listed;
  };

  explicit Draft(const Replay& best);

  std::unique_ptr<Choice> root;
  std::vector<Choice*> nodes;
  std::vector<Choice*> sequences;
  std::vector<Leaf> leaves;
};

/// Runs candidates, and keeps the simplest that fails in the same way.
class Shrinking {
 public:
  enum class Trial : std::uint8_t { fails, passes, rejected };

  Shrinking(Replayer& replayer, const Choice& failing, std::uint64_t budget,
            const std::atomic<bool>& stop);

  [[nodiscard]] bool has_budget() const {
    // Candidates that are huge, or run until they are exhausted, must not take hours.
    constexpr std::uint64_t kMostWork = 10 * engine::kMostSteps;
    return steps_ < budget_ && replayer_.work() - earlier_work_ + copying_work_ < kMostWork &&
           !stop_.load(std::memory_order_relaxed);
  }
  /// The best case, to look at. It is valid until the next improvement.
  [[nodiscard]] const Draft& best() const { return view_; }
  [[nodiscard]] Draft draft() const { return Draft(best_); }
  [[nodiscard]] std::uint64_t improvements() const { return improvements_; }
  [[nodiscard]] Shrunk result() const { return {best_.choices, steps_}; }
  [[nodiscard]] Replayer& replayer() const { return replayer_; }

  /// Runs a candidate, unless it has been run.
  Trial attempt(const Choice& candidate);
  /// Whether the edit of the best case improved on it.
  bool improves(const std::function<void(Draft&)>& edit);

 private:
  Replayer& replayer_;
  std::uint64_t earlier_work_ = replayer_.work();
  std::uint64_t copying_work_ = 0;
  Replay best_;
  Draft view_;
  std::uint64_t budget_;
  const std::atomic<bool>& stop_;
  Map<std::uint64_t, Trial> seen_;
  std::uint64_t steps_ = 0;
  std::uint64_t improvements_ = 0;
};

// shrink_structures.cpp
void drop_runs(Shrinking& shrinking);
void simplify_parts(Shrinking& shrinking);
void drop_anywhere(Shrinking& shrinking);
void drop_and_adjust(Shrinking& shrinking);
void reorder(Shrinking& shrinking);
void join_sequences(Shrinking& shrinking);
void change_variants(Shrinking& shrinking);

// shrink_words.cpp
void lower_words(Shrinking& shrinking);
void lower_words_thoroughly(Shrinking& shrinking);
void trade_between_pairs(Shrinking& shrinking);

// shrink_linked.cpp
void lower_linked_words(Shrinking& shrinking);

}  // namespace cambrian::search
