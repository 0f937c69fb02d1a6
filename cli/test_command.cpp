#include <limits>
#include <random>

#include "cli/commands.h"
#include "cli/engines.h"
#include "cli/regressions.h"
#include "cli/reproduce.h"
#include "search/replay_token.h"
#include "strength/vacuity.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

constexpr std::uint32_t kMostRuns = std::numeric_limits<std::uint32_t>::max();

void keep_matching(std::vector<TestResult>& results, const std::string& text) {
  std::erase_if(results, [&](const TestResult& result) { return !is_matched(result.test, text); });
  if (results.empty())
    throw JobError(
        fmt::format("no title or tag contains `{}`; --list shows them all", printable(text)));
}

void keep_replayed(std::vector<TestResult>& results, const ir::Module& ir,
                   const std::string& token) {
  std::string misfit = "it names none of these tests, or their inputs have changed";
  search::Control control;
  for (TestResult& result : results) {
    std::optional<ir::Example> example = search::read_replay_token(ir, result.test, token);
    if (example) example = search::Tester(ir, result.test, control).fit(*example, misfit);
    if (example) result.first_cases.push_back(std::move(*example));
  }
  std::erase_if(results, [](const TestResult& result) { return result.first_cases.empty(); });
  if (results.empty())
    throw JobError(fmt::format("the token of --replay does not fit: {}", misfit));
}

std::vector<TestResult> select_tests(const Options& options, Compilation& c) {
  std::vector<std::vector<ir::Example>> saved(c.ir.tests.size());
  if (!options.no_regressions && !options.replay && !options.list) saved = load_regressions(c);
  std::vector<TestResult> results;
  results.reserve(saved.size());
  for (std::size_t i = 0; i < saved.size(); ++i) {
    results.push_back({.test = std::move(c.ir.tests[i]), .first_cases = std::move(saved[i])});
  }
  if (options.match) keep_matching(results, *options.match);
  if (options.replay) keep_replayed(results, c.ir, *options.replay);
  std::size_t position = 0;
  std::erase_if(
      results, [&](const TestResult&) { return position++ % options.shards != options.shard - 1; });
  return results;
}

/// The flag or its variable, else the project, else a fresh one. Zero asks for a fresh one.
void choose_seeds(const Options& options, Settings& settings) {
  std::uint64_t& seed = settings.fuzz.seed = options.seed.value_or(settings.fuzz.seed);
  for (std::random_device device; seed == 0;) seed = device();
  if (options.seed || settings.invariant.seed == 0) settings.invariant.seed = seed;
}

void set_runs(const Options& options, const Settings& settings, ir::Test& test) {
  constexpr std::uint64_t kThorough = 1000;
  if (options.runs) test.runs = options.runs;
  if (options.seconds) test.runs = kMostRuns;
  if (!options.thorough) return;
  if (!test.runs && options.engine == Engine::forge && !test.is_invariant()) {
    test.runs = settings.foundry.fuzz_runs;
  }
  test.runs = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(search::plan_for(settings, test).runs * kThorough, kMostRuns));
}

void run_selected(Report& report, std::vector<TestResult>& results) {
  const Options& options = report.options;
  Compilation& c = report.compilation;
  Settings& settings = c.project.settings;
  choose_seeds(options, settings);
  report.seed = settings.fuzz.seed;
  std::vector<TestResult*> to_run;
  for (TestResult& result : results) {
    set_runs(options, settings, result.test);
    if (options.page_file) result.input_probes = probe_inputs(c.ir, result.test, *c.tally);
    if (result.test.is_fuzz && options.no_fuzz && !options.replay) {
      result.finding.verdict = {
          .status = ir::Status::skipped, .rejected = 0, .reason = "fuzzing is off"};
    } else {
      to_run.push_back(&result);
    }
  }
  options.engine == Engine::native ? run_natively(report, to_run) : run_externally(report, to_run);
  write_pasteable(c, results);
  for (const TestResult& result : results) {
    if (result.is_from_first_cases || result.finding.covers_domain) continue;
    strength::warn_of_idle_search(result.test, result.verdict(), c.diagnostics);
  }
  if (!options.no_regressions) save_regressions(report, results);
}

}  // namespace

bool is_matched(const ir::Case& test, std::string_view text) {
  return test.title.find(text) != std::string::npos || test.tag.find(text) != std::string::npos;
}

void run_test(Report& report, Purpose purpose) {
  const Options& options = report.options;
  Compilation& c = report.compilation;
  if (options.list && options.format == Format::junit) throw JobError("--list has no JUnit form");
  if (options.coverage_file && options.engine != Engine::native) {
    throw JobError("only the built-in engine measures coverage");
  }
  compile(options, purpose, c);
  if (c.diagnostics.has_errors()) return;
  std::vector<TestResult> results = select_tests(options, c);
  if (!options.list) run_selected(report, results);
  report.results = std::move(results);
  if (options.coverage_file && !options.list) {
    replace_file(*options.coverage_file, lcov_text(c.probes, *c.tally, c.sources));
  }
}

}  // namespace cambrian::cli
