#include "cli/commands.h"
#include "cli/regressions.h"
#include "foundry/project.h"
#include "lean/project.h"

namespace cambrian::cli {
namespace {

/// Each saved failure becomes a concrete test, after the program's own so that none is renamed.
void add_saved_failures(Compilation& c) {
  const std::vector<std::vector<ir::Example>> saved = load_regressions(c);
  for (std::size_t i = 0; i < saved.size(); ++i) {
    for (std::size_t k = 0; k < saved[i].size(); ++k) {
      ir::Test test = ir::concrete_case(c.ir, c.ir.tests[i], saved[i][k]);
      test.title += fmt::format(" - saved failure {}", k + 1);
      c.ir.tests.push_back(std::move(test));
    }
  }
}

}  // namespace

void run_check(Report& report) { compile(report.options, Purpose::check, report.compilation); }

void run_build(Report& report) {
  Compilation& c = report.compilation;
  compile(report.options, Purpose::build, c);
  if (c.diagnostics.has_errors()) return;
  const bool is_evm = c.target == project::Target::evm;
  if (is_evm && !report.options.no_regressions) add_saved_failures(c);
  const std::vector<OutputFile> files =
      is_evm ? foundry::generate(c.ir, c.sources, c.project.settings).files
             : lean::generate(c.ir, c.sources, c.project.settings);
  report.output = OutputFolder(c.project.output_dir).update(is_evm ? "evm" : "lean", files);
}

}  // namespace cambrian::cli
