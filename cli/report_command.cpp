#include "cli/commands.h"
#include "cli/page.h"
#include "cli/tools.h"

namespace cambrian::cli {

void run_report(Report& report) {
  std::optional<std::string>& file = report.options.page_file;
  if (!file) file = "report.html";
  run_test(report, Purpose::mutate);
  if (!report.results) return;
  // A part that could not be done makes the exit status 2, but the page has the others.
  try {
    if (!try_mutants(report))
      report.notes.emplace_back("no mutants were tried, because the tests do not all pass");
  } catch (const JobError& error) {
    report.problem = error.what();
  }
  auto proving = std::make_unique<Report>();
  proving->options = report.options;
  proving->options.page_file.reset();
  try {
    run_prove(*proving);
    report.proving = std::move(proving);
  } catch (const NothingToUse& error) {
    report.notes.push_back(fmt::format("there are no proofs: {}", error.what()));
  } catch (const JobError& error) {
    report.problem = fmt::format("there are no proofs: {}", error.what());
  }
  replace_file(*file, page_text(report));
  report.is_page_written = true;
}

}  // namespace cambrian::cli
