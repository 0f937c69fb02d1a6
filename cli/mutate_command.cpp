#include <chrono>
#include <set>

#include "cli/commands.h"
#include "cli/parallel.h"
#include "cli/progress.h"
#include "lower/lower.h"
#include "search/replay_token.h"
#include "strength/any_call.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

using strength::Mutant;

/// Cases in which a survivor is compared with the original, for each scenario.
constexpr std::uint64_t kComparedCases = 1000;
constexpr std::uint64_t kComparedTraces = 30;

/// A test of the suite, or a call from any state, with the code that it ran.
struct Scenario {
  std::size_t position = 0;            ///< Among the tests of the lowered program.
  const TestResult* result = nullptr;  ///< Null for a call from any state.
  search::Plan plan;
  std::set<strength::Routine> routines;
  std::set<std::pair<FileId, std::uint32_t>> lines;
};

class MutationRun {
 public:
  MutationRun(const Report& report, std::vector<Mutant> mutants)
      : report_(report),
        c_(report.compilation),
        suite_(*c_.unlowered),
        with_calls_(suite_),
        progress_(mutants.size()) {
    for (Mutant& mutant : mutants) out_.mutants.push_back({.mutant = std::move(mutant)});
    strength::add_any_calls(with_calls_);
    original_ = lower::lower(with_calls_);
  }

  Mutation run() {
    const auto start = std::chrono::steady_clock::now();
    trace_scenarios();
    const auto for_each_mutant = [&](void (MutationRun::*work)(MutantResult&)) {
      in_parallel(out_.mutants.size(), thread_count(report_.options), [&](std::size_t i) {
        if (!progress_.control().interrupted) (this->*work)(out_.mutants[i]);
      });
      if (progress_.control().interrupted) throw JobError("interrupted");
    };
    for_each_mutant(&MutationRun::test);
    out_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    for_each_mutant(&MutationRun::find_witness);
    return std::move(out_);
  }

 private:
  void trace_scenarios() {
    checked::Program probed = with_calls_;
    strength::Tally tally(probed.module);
    const strength::Probes probes = strength::probe_code(probed, c_.sources, tally);
    const ir::Module ir = lower::lower(std::move(probed));
    const std::vector<TestResult>& results = *report_.results;
    auto result = results.begin();
    for (std::size_t i = 0; i < ir.tests.size(); ++i) {
      const ir::Test& test = ir.tests[i];
      Scenario scenario{.position = i};
      if (i < c_.ir.tests.size() && result != results.end() && result->is_of(test)) {
        scenario.result = &*result++;
      } else if (i < c_.ir.tests.size()) {
        continue;
      }
      scenario.plan = search::plan_for(c_.project.settings,
                                       scenario.result != nullptr ? scenario.result->test : test);
      tally.clear_counts();
      search::Tester(ir, test, progress_.control()).run(scenario.plan, 0);
      note_reach(probes, tally, scenario);
      scenarios_.push_back(std::move(scenario));
    }
  }

  static void note_reach(const strength::Probes& probes, const strength::Tally& tally,
                         Scenario& scenario) {
    for (const auto& [id, file] : probes) {
      for (const auto& entry : file.entries) {
        if (tally[entry.way] > 0) scenario.routines.insert(entry.routine);
      }
      for (const auto& [line, ways] : file.lines) {
        if (strength::line_count(ways, tally) > 0) scenario.lines.emplace(id, line);
      }
    }
  }

  /// Those that run the mutant's routine. Likeliest killers are those that run its line, and of
  /// them the ones that are quick and run little else.
  [[nodiscard]] std::vector<const Scenario*> scenarios_for(const Mutant& mutant) const {
    std::vector<const Scenario*> found;
    for (const Scenario& scenario : scenarios_) {
      if (!mutant.routine || scenario.routines.contains(*mutant.routine))
        found.push_back(&scenario);
    }
    const std::pair line{mutant.span.file, c_.sources.line(mutant.span)};
    std::ranges::stable_sort(found, {}, [&](const Scenario* scenario) {
      const ir::Test& test = original_.tests[scenario->position];
      return std::tuple{!scenario->lines.contains(line), test.is_invariant(), test.is_fuzz,
                        scenario->lines.size()};
    });
    return found;
  }

  static ir::Module planted(checked::Program program, const Mutant& mutant) {
    mutant.plant(program);
    program.module.derive_facts_again();
    return lower::lower(std::move(program));
  }

  void test(MutantResult& result) {
    std::optional<ir::Module> ir;
    for (const Scenario* const scenario : scenarios_for(result.mutant)) {
      if (scenario->result == nullptr) continue;
      if (!ir) ir = planted(suite_, result.mutant);
      result.is_reached = true;
      if (!notices(*scenario, *ir)) continue;
      result.killer = scenario->result->test.title;
      break;
    }
    progress_.finish_test();
  }

  bool notices(const Scenario& scenario, const ir::Module& ir) {
    search::Control& control = progress_.control();
    search::Tester tester(ir, ir.tests[scenario.position], control);
    for (const ir::Example& saved : scenario.result->first_cases) {
      if (tester.run_case(saved, 0).verdict.status != ir::Status::passed) return true;
    }
    const ir::Verdict verdict = tester.run(scenario.plan, 0).verdict;
    if (verdict.status != ir::Status::failed || !verdict.counterexample) {
      return verdict.status != ir::Status::passed;
    }
    // A mutant steers the search elsewhere, where it may find a fault of the original.
    const ir::Test& test = original_.tests[scenario.position];
    std::string misfit;
    search::Tester unchanged(original_, test, control);
    if (!test.is_fuzz || !unchanged.fit(*verdict.counterexample, misfit) ||
        unchanged.run_case(*verdict.counterexample, 0).verdict.status != ir::Status::failed) {
      return true;
    }
    throw JobError(fmt::format(
        "there is no score, because the original also fails \"{}\". To see it, run "
        "`cambrian test --replay {}`",
        printable(test.title), search::replay_token(original_, test, *verdict.counterexample)));
  }

  void find_witness(MutantResult& result) {
    if (result.killer) return;
    const ir::Module ir = planted(with_calls_, result.mutant);
    // A state that a test reaches says more than an arbitrary one.
    std::vector<const Scenario*> scenarios = scenarios_for(result.mutant);
    std::ranges::stable_sort(scenarios, {},
                             [](const Scenario* each) { return each->result == nullptr; });
    for (const Scenario* const scenario : scenarios) {
      const ir::Test& test = original_.tests[scenario->position];
      search::Plan plan = scenario->plan;
      plan.runs = test.is_invariant() ? kComparedTraces : kComparedCases;
      std::optional<search::Difference> found =
          search::find_difference({original_, test}, {ir, ir.tests[scenario->position]}, plan);
      if (!found) continue;
      std::string where = fmt::format("in \"{}\", which does not check it", test.title);
      if (scenario->result == nullptr) {
        found->calls = {found->calls.back()};
        where = test.title == strength::kFromAnyState
                    ? "from an arbitrary state"
                    : fmt::format("after the set-up of \"{}\"", test.title);
      }
      result.witness = {.scenario = std::move(where),
                        .start = start_of(test, found->example),
                        .difference = std::move(*found)};
      return;
    }
  }

  /// What the calls do not show: the members and the context that do not have their defaults.
  [[nodiscard]] std::vector<std::string> start_of(const ir::Test& test,
                                                  const ir::Example& example) const {
    std::vector<std::string> lines;
    const auto named = ir::named_inputs(original_, test.inputs, example.inputs);
    for (std::size_t i = 0; i < named.size(); ++i) {
      const ir::Input& input = test.inputs[i];
      if (input.role != ir::Input::Role::parameter &&
          example.inputs[i] != ir::default_of(original_, original_[input.local].type)) {
        lines.push_back(fmt::format("{} = {}", named[i].first, named[i].second));
      }
    }
    return lines;
  }

  const Report& report_;
  const Compilation& c_;
  const checked::Program& suite_;
  checked::Program with_calls_;
  ir::Module original_;
  std::vector<Scenario> scenarios_;
  Progress progress_;
  Mutation out_;
};

}  // namespace

bool try_mutants(Report& report) {
  if (!report.results || report.status() != ExitStatus::well) return false;
  const Compilation& c = report.compilation;
  report.mutation = MutationRun(report, strength::mutants_of(*c.unlowered, c.sources)).run();
  return true;
}

void run_mutate(Report& report) {
  run_test(report, Purpose::mutate);
  if (!try_mutants(report) && report.results) {
    report.problem = "there is no score, because the tests do not all pass as it is";
  }
}

}  // namespace cambrian::cli
