#include "cli/commands.h"
#include "cli/external_engines.h"

namespace cambrian::cli {

void run_test(const Options& options, Report& report) {
  Compilation& c = report.compilation;
  compile(options, Purpose::test, c);
  if (c.diagnostics.has_errors()) return;
  if (options.seed) c.project.settings.fuzz.seed = *options.seed;
  report.seed = c.project.settings.fuzz.seed;
  const std::vector<ir::Verdict> verdicts =
      options.engine == Engine::forge ? run_on_forge(c, options) : run_on_lean(c);
  report.results.emplace();
  for (std::size_t i = 0; i < verdicts.size(); ++i)
    report.results->push_back({.test = &c.ir.tests[i], .verdict = verdicts[i]});
}

}  // namespace cambrian::cli
