#include "search/runner.h"

namespace cambrian::search {

void count_move(ir::MoveCounts& counts, const engine::Machine& machine, Outcome outcome) {
  if (engine::is_fault(outcome)) {
    outcome =
        machine.ending().value_or(machine.call_revert() != nullptr ? Outcome::reverted : outcome);
  }
  counts.completed += outcome == Outcome::passed ? 1 : 0;
  counts.reverted += outcome == Outcome::reverted ? 1 : 0;
  counts.skipped += outcome == Outcome::skipped ? 1 : 0;
  counts.rejected += outcome == Outcome::rejected ? 1 : 0;
}

Runner::Runner(const Subject& subject, const Plan& plan)
    : machine(subject.program),
      chooser(subject, machine, plan.max_size),
      builder(machine, &chooser),
      counts(subject.test.actions.size()),
      subject_(subject),
      plan_(plan) {}

void Runner::clear_counts() {
  std::ranges::fill(counts, ir::MoveCounts{});
  uncounted_calls_ = machine.calls();
}

void Runner::begin_trace() {
  chooser.start_trace();
  length_ = 0;
  completed_ = 0;
  rejections_ = 0;
  ends_idle_ = false;
}

void Runner::drop_idle_move() {
  if (ends_idle_ && recording_ == Recording::changes) record.moves().pop_back();
  ends_idle_ = false;
}

Outcome Runner::step(const Choice* given) {
  if (given != nullptr && given->shape == nullptr) given = nullptr;
  const std::size_t drawn = chooser.action(rejections_ > 0);
  const std::size_t action = given != nullptr ? given->word.low() : drawn;
  drop_idle_move();
  builder.aim(*subject_.shapes.move(), action, given,
              recording_ == Recording::none ? nullptr : &record.moves().emplace_back());
  const Outcome outcome = machine.move(action, builder);
  count_move(counts[action], machine, outcome);
  ends_idle_ = outcome == Outcome::rejected || machine.move_was_idle();
  rejections_ = outcome == Outcome::rejected ? rejections_ + 1 : 0;
  length_ += outcome == Outcome::rejected ? 0 : 1;
  if (outcome == Outcome::passed && coverage != nullptr && action < Word::kLimbBits) {
    coverage->on_completion(action, completed_);
    completed_ |= std::uint64_t{1} << action;
  }
  if (engine::is_fault(outcome)) {
    outcome_ = outcome;
    is_over_ = true;
  }
  return outcome;
}

void Runner::save(Snapshot& snapshot) {
  drop_idle_move();
  machine.save(snapshot.machine);
  snapshot.recorded = record.moves().size();
  snapshot.length = length_;
  snapshot.completed = completed_;
}

void Runner::restore(const Snapshot& snapshot) {
  machine.restore(snapshot.machine);
  record.moves().resize(snapshot.recorded);
  length_ = snapshot.length;
  completed_ = snapshot.completed;
  ends_idle_ = false;
}

}  // namespace cambrian::search
