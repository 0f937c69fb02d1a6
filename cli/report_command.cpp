#include "cli/commands.h"
#include "cli/page.h"

namespace cambrian::cli {

void run_report(Report& report) {
  std::optional<std::string>& file = report.options.page_file;
  if (!file) file = "report.html";
  run_test(report, Purpose::mutate);
  if (!report.results) return;
  if (!try_mutants(report)) {
    report.notes.emplace_back("no mutants were tried, because the tests do not all pass");
  }
  auto proving = std::make_unique<Report>();
  proving->options = report.options;
  proving->options.page_file.reset();
  try {
    run_prove(*proving);
    report.proving = std::move(proving);
  } catch (const JobError& error) {
    report.notes.push_back(fmt::format("there are no proofs: {}", error.what()));
  }
  StagedFile(*file, page_text(report)).commit();
}

}  // namespace cambrian::cli
