#pragma once

#include "search/coverage.h"
#include "search/plan.h"
#include "search/random_chooser.h"

namespace cambrian::search {

using engine::Outcome;

/// Draws and runs cases, one at a time. Each thread needs its own.
class Runner {
 public:
  enum class Recording : std::uint8_t {
    none,
    changes,  ///< A move that changed nothing is dropped when the next one starts.
    all,
  };

  /// A point in the running trace to come back to.
  struct Snapshot {
    engine::Machine::Snapshot machine;
    std::size_t recorded = 0;
    std::uint32_t length = 0;
    std::uint64_t completed = 0;
  };

  /// What runs while one of these lives is left out of the counts.
  class Uncounted final : engine::Client {
   public:
    explicit Uncounted(Runner& runner)
        : runner_(runner), counts_(runner.counts), calls_(runner.machine.calls()) {}
    ~Uncounted() override {
      runner_.counts = std::move(counts_);
      runner_.uncounted_calls_ += runner_.machine.calls() - calls_;
    }

   private:
    Runner& runner_;
    std::vector<ir::MoveCounts> counts_;
    std::uint64_t calls_;
  };

  Runner(const Subject& subject, const Plan& plan);

  /// Runs a case or, for an invariant, its set-up. `given` may be null, or have open choices.
  Outcome begin(const Choice* given, Recording recording) {
    recording_ = recording;
    chooser.start_attempt();
    if (subject_.shapes.move() != nullptr) begin_trace();
    builder.aim(subject_.shapes.root(), 0, given, recording == Recording::none ? nullptr : &record);
    const Outcome outcome = machine.start(builder);
    is_over_ = outcome != Outcome::passed || subject_.shapes.move() == nullptr;
    return outcome_ = outcome;
  }
  /// Whether the trace has room for another move.
  [[nodiscard]] bool goes_on() const {
    return !is_over_ && length_ < plan_.depth && rejections_ <= plan_.max_local_rejects &&
           !machine.is_full();
  }
  /// Makes one move, which may be null or open. Returns how that move ended.
  Outcome step(const Choice* given);
  /// Of the case so far: it has passed unless a part of it failed, or the set-up was rejected.
  [[nodiscard]] Outcome outcome() const { return outcome_; }
  /// Draws a whole case.
  Outcome run(Recording recording) {
    begin(nullptr, recording);
    while (goes_on()) step(nullptr);
    return outcome_;
  }

  void clear_counts();
  [[nodiscard]] std::uint64_t calls() const { return machine.calls() - uncounted_calls_; }

  void save(Snapshot& snapshot);
  void restore(const Snapshot& snapshot);

  engine::Machine machine;
  RandomChooser chooser;
  Builder builder;
  Choice record;
  std::vector<ir::MoveCounts> counts;  ///< By action.
  Coverage* coverage = nullptr;        ///< It hears of completed moves.

 private:
  void begin_trace();
  void drop_idle_move();

  const Subject& subject_;
  const Plan& plan_;
  Recording recording_ = Recording::none;
  Outcome outcome_ = Outcome::passed;
  bool is_over_ = false;
  bool ends_idle_ = false;
  std::uint64_t uncounted_calls_ = 0;
  std::uint32_t length_ = 0;
  std::uint64_t completed_ = 0;  ///< A bit for each action of which the trace has completed a move.
  std::uint64_t rejections_ = 0;  ///< In a row.
};

/// Counts a move that ended so. One that failed counts as nothing, unless it was a check that did.
void count_move(ir::MoveCounts& counts, const engine::Machine& machine, Outcome outcome);

}  // namespace cambrian::search
