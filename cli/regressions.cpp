#include "cli/regressions.h"

#include "search/saved_failures.h"

namespace cambrian::cli {

std::filesystem::path failures_file(const project::Project& project) {
  return std::filesystem::path{project.main_file}.replace_extension(".failures");
}

std::vector<std::vector<ir::Example>> load_regressions(Compilation& compilation) {
  const ir::Module& ir = compilation.ir;
  const auto failures = search::read_saved_failures(failures_file(compilation.project),
                                                    compilation.sources, compilation.diagnostics);
  std::vector<std::vector<ir::Example>> by_test(ir.tests.size());
  if (failures.empty()) return by_test;
  Map<std::string, std::vector<std::size_t>> by_heading;
  for (std::size_t i = 0; i < ir.tests.size(); ++i) {
    if (ir.tests[i].is_fuzz) by_heading[search::saved_heading(ir, ir.tests[i])].push_back(i);
  }
  search::Control control;
  for (const search::SavedFailure& saved : failures) {
    std::string misfit = "there is no fuzz instance or invariant of that entity and title";
    bool fits = false;
    for (const std::size_t i : by_heading[saved.heading]) {
      std::optional<ir::Example> example = saved.example_for(ir, ir.tests[i], misfit);
      if (example) example = search::Tester(ir, ir.tests[i], control).fit(*example, misfit);
      if (!example) continue;
      fits = true;
      by_test[i].push_back(std::move(*example));
    }
    if (fits) continue;
    compilation.diagnostics
        .warning("W26", saved.span, "this saved failure no longer fits: {}", misfit)
        .help("it is kept, but not replayed; edit it or delete it");
  }
  return by_test;
}

void save_regressions(Report& report, const std::vector<TestResult>& results) {
  std::vector<std::string> entries;
  for (const TestResult& result : results) {
    const ir::Verdict& verdict = result.verdict();
    const bool is_new =
        result.test.is_fuzz && !result.is_from_first_cases && verdict.status == ir::Status::failed;
    if (is_new && verdict.counterexample) {
      entries.push_back(
          search::saved_entry(report.compilation.ir, result.test, *verdict.counterexample));
    }
  }
  if (entries.empty()) return;
  const std::filesystem::path file = failures_file(report.compilation.project);
  try {
    search::save_failures(file, entries);
    report.notes.push_back(fmt::format(
        "counterexamples are saved in {}, and replayed first from now on", file.string()));
  } catch (const JobError& error) {
    // The verdicts stand all the same.
    report.notes.push_back(fmt::format("the counterexamples could not be saved: {}", error.what()));
  }
}

}  // namespace cambrian::cli
