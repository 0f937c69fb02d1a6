#include "search/tester.h"

#include <fmt/format.h>

#include <chrono>

#include "search/campaign.h"
#include "search/shrinker.h"

namespace cambrian::search {

using engine::Outcome;
using ir::Status;

Tester::Tester(const ir::Module& ir, const ir::Test& test, Control& control)
    : control_(control),
      subject_(std::make_unique<Subject>(ir, test)),
      replayer_(std::make_unique<Replayer>(*subject_)) {}

Tester::~Tester() = default;

Finding Tester::run(const Plan& plan, std::uint64_t shrink_budget) {
  const auto start = std::chrono::steady_clock::now();
  Finding finding = subject_->test.is_fuzz ? search(plan, shrink_budget) : run_case({}, 0);
  finding.verdict.seconds = seconds_since(start);
  return finding;
}

Finding Tester::search(const Plan& plan, std::uint64_t shrink_budget) {
  const ir::Test& test = subject_->test;
  const auto start = std::chrono::steady_clock::now();
  std::optional<Tally> enumerated = enumerate(*subject_, plan, control_);
  Plan rest = plan;
  if (rest.seconds) *rest.seconds -= seconds_since(start);
  Tally tally = enumerated ? std::move(*enumerated) : sample(*subject_, rest, control_);
  Finding finding{.verdict = {.status = Status::passed},
                  .covers_domain = tally.covers_domain,
                  .is_interrupted = tally.is_interrupted};
  ir::Verdict& verdict = finding.verdict;
  if (tally.failure) {
    close(*tally.failure);
    finding = run_case(to_example(*tally.failure), shrink_budget);
    if (!verdict.counterexample)
      throw std::logic_error("a failing case did not fail when replayed");
  } else if (tally.is_interrupted) {
    verdict = {.status = Status::skipped,
               .reason = fmt::format("interrupted after {} cases with no failure", tally.passed)};
  } else if (tally.gave_up_at) {
    verdict = {.status = Status::gave_up, .where = subject_->steps[*tally.gave_up_at]->span};
    verdict.reason =
        tally.passed == 0 && (tally.covers_domain || plan.seconds)
            ? fmt::format("every {}case was rejected, most of them here",
                          tally.covers_domain ? "possible " : "")
            : fmt::format("more than {} cases in a row were rejected, most of them here",
                          plan.max_local_rejects);
  } else if (test.is_invariant() && tally.calls == 0) {
    verdict = {.status = Status::gave_up, .reason = "no route was ever called"};
  }
  verdict.cases += tally.passed;
  verdict.calls = tally.calls;
  verdict.rejected = tally.rejected;
  for (const ir::MoveCounts& counts : tally.moves) *verdict.rejected += counts.rejected;
  verdict.moves = std::move(tally.moves);
  return finding;
}

std::optional<ir::Example> Tester::fit(const ir::Example& example, std::string& misfit) {
  const Choice given = to_choice(subject_->shapes, example);
  const Replay replay = replayer_->run(given);
  if (!replay.is_in_range) {
    misfit = "a value is outside its range";
  } else if (replay.outcome == Outcome::rejected || replay.has_rejected_move) {
    misfit = "an `assume` or an empty range rejects it";
  } else {
    return replayer_->example(given);
  }
  return std::nullopt;
}

Finding Tester::run_case(const ir::Example& example, std::uint64_t shrink_budget) {
  Shrunk least{.choices = to_choice(subject_->shapes, example)};
  if (shrink_budget > 0 && replayer_->run(least.choices).outcome == Outcome::failed) {
    least = shrink(*replayer_, least.choices, shrink_budget, control_.interrupted);
  }
  Finding finding = replayer_->explain(least.choices);
  finding.shrink_steps = least.steps;
  return finding;
}

}  // namespace cambrian::search
