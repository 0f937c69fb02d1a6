#include <chrono>
#include <set>
#include <utility>

#include "cli/commands.h"
#include "cli/parallel.h"
#include "cli/progress.h"
#include "cli/reproduce.h"
#include "lower/lower.h"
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

using Claims = decltype(checked::Program::claims);

/// One claim for each test that they lower to, in the same order.
Claims one_for_each_test(Claims claims) {
  Claims singles;
  for (auto& claim : claims) {
    auto* const property = std::get_if<checked::Property>(&claim);
    if (property == nullptr) {
      singles.push_back(std::move(claim));
      continue;
    }
    for (checked::Instance& instance : std::exchange(property->instances, {}))
      std::get<checked::Property>(singles.emplace_back(*property)).instances = {
          std::move(instance)};
  }
  return singles;
}

class MutationRun {
 public:
  MutationRun(const Report& report, std::vector<Mutant> mutants)
      : report_(report),
        c_(report.compilation),
        program_(*c_.unlowered),
        progress_(mutants.size()) {
    for (Mutant& mutant : mutants) out_.mutants.push_back({.mutant = std::move(mutant)});
    strength::add_any_calls(program_);
    original_ = lower::lower(program_);
  }

  Mutation run() {
    const auto start = std::chrono::steady_clock::now();
    trace_scenarios();
    claims_ = one_for_each_test(std::exchange(program_.claims, {}));
    const auto for_each_mutant = [&](void (MutationRun::*work)(MutantResult&)) {
      in_parallel(out_.mutants.size(), thread_count(report_.options), [&](std::size_t i) {
        if (!progress_.control().interrupted) (this->*work)(out_.mutants[i]);
      });
      if (progress_.control().interrupted) throw JobError("interrupted");
    };
    for_each_mutant(&MutationRun::test);
    out_.seconds = search::seconds_since(start);
    for_each_mutant(&MutationRun::find_witness);
    return std::move(out_);
  }

 private:
  void trace_scenarios() {
    checked::Program probed = program_;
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

  /// The first of the scenarios for which `answers` holds of the mutant. Lowering is most of the
  /// work and the first one mostly answers, so that one is lowered alone.
  const Scenario* first_to_answer(
      const Mutant& mutant, std::span<const Scenario* const> scenarios,
      const std::function<bool(const Scenario&, const search::Version&)>& answers) const {
    const std::size_t alone = std::min<std::size_t>(scenarios.size(), 1);
    for (const auto batch : {scenarios.first(alone), scenarios.subspan(alone)}) {
      if (batch.empty()) continue;
      checked::Program program = program_;
      for (const Scenario* const scenario : batch)
        program.claims.push_back(claims_[scenario->position]);
      mutant.plant(program);
      program.module.derive_facts_again();
      const ir::Module ir = lower::lower(std::move(program));
      for (std::size_t i = 0; i < batch.size(); ++i) {
        if (answers(*batch[i], {ir, ir.tests[i]})) return batch[i];
      }
    }
    return nullptr;
  }

  void test(MutantResult& result) {
    std::vector<const Scenario*> scenarios = scenarios_for(result.mutant);
    std::erase_if(scenarios, [](const Scenario* each) { return each->result == nullptr; });
    result.is_reached = !scenarios.empty();
    const Scenario* const killer =
        first_to_answer(result.mutant, scenarios, std::bind_front(&MutationRun::notices, this));
    if (killer != nullptr) result.killer = killer->result->test.title;
    progress_.finish_test();
  }

  bool notices(const Scenario& scenario, const search::Version& mutated) {
    search::Control& control = progress_.control();
    search::Tester tester(mutated.ir, mutated.test, control);
    std::string misfit;
    for (const ir::Example& saved : scenario.result->first_cases) {
      if (tester.fit(saved, misfit) &&
          tester.run_case(saved, 0).verdict.status != ir::Status::passed)
        return true;
    }
    const ir::Verdict verdict = tester.run(scenario.plan, 0).verdict;
    if (verdict.status != ir::Status::failed || !verdict.counterexample) {
      return verdict.status != ir::Status::passed;
    }
    // A mutant steers the search elsewhere, where it may find a fault of the original.
    const ir::Test& test = original_.tests[scenario.position];
    search::Tester unchanged(original_, test, control);
    if (!test.is_fuzz || !unchanged.fit(*verdict.counterexample, misfit) ||
        unchanged.run_case(*verdict.counterexample, 0).verdict.status != ir::Status::failed) {
      return true;
    }
    throw JobError(fmt::format(
        "there is no score, because the original also fails \"{}\". To see it, run `{}`",
        printable(test.title), replay_command(report_, *scenario.result, *verdict.counterexample)));
  }

  void find_witness(MutantResult& result) {
    if (result.killer) return;
    // A state that a test reaches says more than an arbitrary one.
    std::vector<const Scenario*> scenarios = scenarios_for(result.mutant);
    std::ranges::stable_sort(scenarios, {},
                             [](const Scenario* each) { return each->result == nullptr; });
    first_to_answer(result.mutant, scenarios, [&](const auto& scenario, const auto& mutated) {
      return (result.witness = witness_in(scenario, mutated)).has_value();
    });
  }

  [[nodiscard]] std::optional<Witness> witness_in(const Scenario& scenario,
                                                  const search::Version& mutated) const {
    const ir::Test& test = original_.tests[scenario.position];
    search::Plan plan = scenario.plan;
    plan.runs = test.is_invariant() ? kComparedTraces : kComparedCases;
    std::optional<search::Difference> found =
        search::find_difference({original_, test}, mutated, plan);
    if (!found) return std::nullopt;
    std::string where = fmt::format("in \"{}\", which does not check it", test.title);
    if (scenario.result == nullptr) {
      found->calls = {found->calls.back()};
      where = test.title == strength::kFromAnyState
                  ? "from an arbitrary state"
                  : fmt::format("after the set-up of \"{}\"", test.title);
    }
    return Witness{.scenario = std::move(where),
                   .start = start_of(test, found->example),
                   .difference = std::move(*found)};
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
  checked::Program program_;
  Claims claims_;  ///< Taken out of the program, so that a mutant copies only those that it needs.
  ir::Module original_;
  std::vector<Scenario> scenarios_;
  Progress progress_;
  Mutation out_;
};

}  // namespace

bool try_mutants(Report& report) {
  const auto passes = [](const TestResult& result) {
    return result.verdict().status == ir::Status::passed;
  };
  if (!report.results || !std::ranges::all_of(*report.results, passes)) return false;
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
