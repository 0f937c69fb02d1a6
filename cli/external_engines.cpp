#include <cmath>

#include "cli/engines.h"
#include "cli/lean_tool.h"
#include "cli/output_folder.h"
#include "cli/process.h"
#include "cli/tools.h"
#include "foundry/project.h"
#include "foundry/results.h"
#include "lean/runner.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

std::vector<ir::Verdict> run_on_forge(const Compilation& compilation, const Options& options) {
  const ir::Module& ir = compilation.ir;
  if (ir.tests.empty()) return {};
  const foundry::Project project = foundry::generate(
      ir, compilation.sources, compilation.project.settings, foundry::Audience::cambrian);
  OutputFolder folder(compilation.project.output_dir / kPrivateFolder / "forge");
  folder.update("evm", project.files);
  // Forge would replay the failures of earlier runs under any seed.
  for (const char* const kind : {"fuzz", "invariant"}) {
    std::filesystem::remove_all(folder.path() / "cache" / kind);
  }

  std::map<std::string, std::string> environment;
  if (options.seconds) {
    environment["FOUNDRY_FUZZ_TIMEOUT"] = environment["FOUNDRY_INVARIANT_TIMEOUT"] =
        fmt::to_string(std::ceil(*options.seconds));
  }
  try {
    demand_version(kForge);
    // A seed repeats a run only on one thread.
    const Finished finished = run_process({"forge", "test", "--json", "-vv", "--root", ".",
                                           "--threads", fmt::to_string(options.jobs.value_or(1))},
                                          folder.path(), environment);
    auto verdicts = foundry::read_results(finished.out, ir, compilation.sources, project.tests);
    if (verdicts && (finished.status == 0 || finished.status == 1)) return std::move(*verdicts);
    throw JobError(describe_failure("forge", finished));
  } catch (const JobError& error) {
    return {ir.tests.size(), ir::Verdict{.reason = error.what()}};
  }
}

std::vector<ir::Verdict> run_on_lean(const Compilation& compilation) {
  const ir::Module& ir = compilation.ir;
  if (std::ranges::all_of(ir.tests, &ir::Test::is_fuzz)) return lean::read_results("", ir);
  OutputFolder folder(compilation.project.output_dir / kPrivateFolder / "lean");
  folder.update("lean",
                {{.path = "Run.lean", .text = lean::generate_runner(ir, compilation.sources)}});
  try {
    const LeanTool tool(compilation.project.settings.lean, lean::Prelude::runner);
    return lean::read_results(tool.run({"Run.lean"}, folder.path()), ir);
  } catch (const JobError& error) {
    std::vector<ir::Verdict> verdicts = lean::read_results("", ir);
    for (ir::Verdict& verdict : verdicts) {
      if (verdict.status == ir::Status::error) verdict.reason = error.what();
    }
    return verdicts;
  }
}

/// The built-in engine shrinks and explains what the other tool found.
void refine(Report& report, TestResult& result) {
  ir::Verdict& theirs = result.finding.verdict;
  if (theirs.status != ir::Status::failed || !theirs.counterexample) return;
  search::Control control;
  search::Tester tester(report.compilation.ir, result.test, control);
  const std::uint64_t budget =
      result.is_from_first_cases ? 0 : shrink_budget(report.compilation.project.settings.fuzz);
  search::Finding ours;
  std::string misfit;
  if (tester.fit(*theirs.counterexample, misfit)) ours = tester.run_case(*theirs.counterexample, 0);
  if (ours.verdict.status != ir::Status::failed || ours.verdict.where != theirs.where) {
    report.notes.push_back(
        fmt::format("the built-in engine does not reproduce the failure of \"{}\". Unless it "
                    "depends on gas, a precompile, a send to the factory or "
                    "the number of an instance's address, that is a fault in cambrian",
                    result.test.title));
    return;
  }
  if (result.test.is_fuzz && budget > 0) {
    ours = tester.run_case(*theirs.counterexample, budget);
    theirs.reason = ours.verdict.reason;
  }
  if (result.test.is_fuzz) theirs.counterexample = ours.verdict.counterexample;
  ours.verdict = theirs;
  result.finding = std::move(ours);
}

}  // namespace

void run_externally(Report& report, std::span<TestResult* const> tests) {
  Compilation& c = report.compilation;
  const Options& options = report.options;
  const bool is_forge = options.engine == Engine::forge;
  // The tool runs each first case as a concrete test, and then the test itself.
  c.ir.tests.clear();
  for (TestResult* const result : tests) {
    for (const ir::Example& example : result->first_cases)
      c.ir.tests.push_back(ir::concrete_case(c.ir, result->test, example));
    if (!options.replay) c.ir.tests.push_back(result->test);
  }
  const std::vector<ir::Verdict> verdicts = is_forge ? run_on_forge(c, options) : run_on_lean(c);

  auto next = verdicts.begin();
  for (TestResult* const result : tests) {
    for (const ir::Example& example : result->first_cases) {
      const ir::Verdict& verdict = *next++;
      if (result->is_from_first_cases || (verdict.status == ir::Status::passed && !options.replay))
        continue;
      result->is_from_first_cases = true;
      result->finding.verdict = verdict;
      if (verdict.counterexample) result->finding.verdict.counterexample = example;
    }
    if (!options.replay && !result->is_from_first_cases) result->finding.verdict = *next;
    if (!options.replay) ++next;
    refine(report, *result);
  }
}

}  // namespace cambrian::cli
