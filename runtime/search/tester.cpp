#include "search/tester.h"

#include <fmt/format.h>

#include <chrono>

#include "search/shrinker.h"

namespace cambrian::search {

using engine::Outcome;
using ir::Status;

Finding Tester::run(const Plan& plan, std::uint64_t shrink_budget) {
  const auto start = std::chrono::steady_clock::now();
  Finding finding = test_.is_fuzz ? search(plan, shrink_budget) : run_case({}, 0);
  finding.verdict.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return finding;
}

Finding Tester::search(const Plan& plan, std::uint64_t shrink_budget) {
  std::optional<Tally> enumerated = enumerate(ir_, test_, program_, plan, control_);
  const Tally tally =
      enumerated ? std::move(*enumerated) : sample(ir_, test_, program_, plan, control_);
  Finding finding{.verdict = {.status = Status::passed},
                  .covers_domain = tally.covers_domain,
                  .is_interrupted = tally.is_interrupted};
  ir::Verdict& verdict = finding.verdict;
  if (tally.failure) {
    finding = run_case(decode(ir_, test_, *tally.failure), shrink_budget);
    if (verdict.status == Status::passed)
      throw std::logic_error("a failing case passed when it was replayed");
  } else if (tally.is_interrupted) {
    verdict = {.status = Status::skipped,
               .reason = fmt::format("interrupted after {} cases with no failure", tally.passed)};
  } else if (tally.gave_up_at) {
    verdict = {.status = Status::gave_up, .where = test_.steps[*tally.gave_up_at].span};
    verdict.reason =
        tally.passed == 0 && (tally.covers_domain || plan.seconds)
            ? fmt::format("every {}case was rejected, most of them here",
                          tally.covers_domain ? "possible " : "")
            : fmt::format("more than {} cases in a row were rejected, most of them here",
                          plan.max_local_rejects);
  }
  verdict.cases += tally.passed;
  verdict.calls += tally.passed * ir::count_calls(test_);
  verdict.rejected = tally.rejected;
  return finding;
}

std::optional<std::string> Tester::misfit(const ir::Inputs& inputs) {
  const Replay replay = replayer_.run(inputs);
  if (!replay.is_exact) return "a value is outside its range";
  if (replay.outcome == Outcome::rejected) return "an `assume` or an empty range rejects it";
  return std::nullopt;
}

Finding Tester::run_case(const ir::Inputs& inputs, std::uint64_t shrink_budget) {
  Finding finding{.verdict = {.status = Status::passed, .cases = 1, .rejected = 0}};
  ir::Verdict& verdict = finding.verdict;
  Replay replay = replayer_.run(inputs);
  if (replay.outcome == Outcome::failed && shrink_budget > 0) {
    const Shrunk shrunk = shrink(replayer_, inputs, shrink_budget, control_.interrupted);
    finding.shrink_steps = shrunk.steps;
    replay = replayer_.run(shrunk.inputs);
  }
  if (replay.outcome == Outcome::rejected)
    throw std::logic_error("a rejected case was taken for a verdict");
  if (replay.outcome != Outcome::passed) {
    const bool failed = replay.outcome == Outcome::failed;
    verdict.status = failed ? Status::failed : Status::error;
    verdict.where = test_.steps[replay.failure.step].span;
    verdict.reason =
        failed ? replayer_.reason()
               : fmt::format(
                     "the case is exhausted: it needs more than {} steps or {} map entries, "
                     "which no block could pay for",
                     engine::kMostSteps, engine::kMostMapEntries);
    verdict.counterexample = std::move(replay.inputs);
    finding.failed_step = replay.failure.step;
    if (failed) finding.calls = replayer_.calls();
  }
  verdict.calls = ir::count_calls(test_, verdict.where);
  return finding;
}

}  // namespace cambrian::search
