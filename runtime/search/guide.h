#pragma once

#include "search/coverage.h"
#include "search/runner.h"
#include "search/tracer.h"

namespace cambrian::search {

/// Makes cases from those that have gone furthest. It takes up the lead that has had the least
/// effort, traces its example, solves for an edge that the run did not take, and then mutates the
/// example and extends it.
class Guide {
 public:
  Guide(const Subject& subject, const Plan& plan, Runner& runner);

  /// All that it does in a batch follows from these two.
  void start_batch(const Corpus& known, const Dice& dice);
  [[nodiscard]] const Corpus& corpus() const { return coverage_.corpus; }

  /// Runs a blind case, and learns from it if it takes a new edge.
  Outcome draw() {
    const RandomChooser::State state = runner_.chooser.state();
    const std::uint64_t work = runner_.machine.work();
    const Outcome outcome = runner_.run(Runner::Recording::none);
    blind_work_ += runner_.machine.work() - work;
    if (coverage_.saw_new_edge() || engine::is_fault(outcome)) [[unlikely]] {
      repeat(state);
    }
    return outcome;
  }
  /// Whether guidance has had less than its share of the work.
  [[nodiscard]] bool is_due() const { return blind_work_ >= next_turn_; }
  /// Runs a guided case.
  Outcome explore();
  /// Runs a case that is meant to get past assumptions which blind ones do not.
  Outcome rescue();

 private:
  /// Draws the latest case again, and records it.
  void repeat(const RandomChooser::State& state);
  template <class Action>
  Outcome take_turn(const Action& action);

  std::optional<engine::Edge> choose_lead();
  Outcome take_up_lead();
  /// Tries to make the example of a lead a shorter trace. It counts as no case.
  Outcome trim(engine::Edge edge);
  /// Runs a case, or a new one if it is null, and writes its tape. It counts as no case.
  Outcome trace(const Choice* given);
  void file_leads();
  /// Conditions in the move `favoured` come before others, unless it is zero.
  std::optional<std::size_t> choose_goal(std::size_t favoured);
  /// The traced case, changed so that a condition goes the other way, or nearer to it.
  std::optional<Choice> flip(std::size_t goal, std::uint64_t budget);
  Choice mutant_of(const Choice& example);

  /// Runs the case and its moves, and returns how many of those were not rejected.
  std::size_t follow(const Choice& given);
  Outcome play(const Choice& given);
  void extend(const Choice& given, std::size_t moves_left);

  const Subject& subject_;
  const Plan& plan_;
  Runner& runner_;
  Coverage coverage_;
  Tracer tracer_;
  Dice dice_;
  Runner::Snapshot snapshot_;

  std::uint64_t blind_work_ = 0;
  std::uint64_t next_turn_ = 0;  ///< In blind work.
  std::uint64_t credit_ = 0;     ///< Work that it may do without waiting.
  std::uint64_t work_ = 0;       ///< Of this turn, apart from the machine's.

  std::optional<engine::Edge> lead_;
  Example example_;    ///< What it is mutating.
  Example follow_up_;  ///< What it takes up next, in place of a lead.
  unsigned mutations_left_ = 0;
  std::optional<Choice> stuck_;  ///< The latest rescue, if it was rejected.
};

}  // namespace cambrian::search
