#include "cli/commands.h"
#include "foundry/project.h"
#include "lean/project.h"

namespace cambrian::cli {

void run_check(const Options& options, Report& report) {
  compile(options, Purpose::check, report.compilation);
}

void run_build(const Options& options, Report& report) {
  Compilation& c = report.compilation;
  compile(options, Purpose::build, c);
  if (c.diagnostics.has_errors()) return;
  const bool is_evm = c.target == project::Target::evm;
  const std::vector<OutputFile> files =
      is_evm ? foundry::generate(c.ir, c.sources, c.project.settings).files
             : lean::generate(c.ir, c.sources, c.project.settings);
  report.output = OutputFolder(c.project.output_dir).update(is_evm ? "evm" : "lean", files);
}

}  // namespace cambrian::cli
