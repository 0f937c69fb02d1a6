#include "foundry/project.h"

#include "foundry/config.h"
#include "foundry/harness.h"
#include "solidity/contracts.h"
#include "solidity/tracking.h"

namespace cambrian::foundry {
namespace {

std::vector<OutputFile> support_files() {
  return {
      {.path = std::string{kDrawPath}, .text =
#include "Draw.sol.inc"
      },
      {.path = std::string{kHarnessPath}, .text =
#include "Harness.sol.inc"
      },
      {.path = std::string{kReportPath}, .text =
#include "Report.sol.inc"
      },
      {.path = std::string{kVmPath}, .text =
#include "Vm.sol.inc"
      },
  };
}

}  // namespace

Project generate(const ir::Module& ir, const Sources& sources, const Settings& settings) {
  const solidity::Program program(ir, sources);
  Project project{.files = solidity::deployed_files(program),
                  .tests = std::vector<TestName>(ir.tests.size())};
  project.files.push_back({.path = "foundry.toml", .text = config_text(settings)});

  Map<ir::EntityId, std::vector<HarnessTest>> by_subject;
  for (std::size_t i = 0; i < ir.tests.size(); ++i) {
    by_subject[ir.tests[i].subject].push_back({.test = &ir.tests[i], .name = &project.tests[i]});
  }
  Set<ir::EntityId> instrumented;
  for (auto& [subject, tests] : by_subject) {
    const auto deployed = solidity::Tracking::needed_by(ir, subject);
    for (HarnessTest& entry : tests) {
      entry.is_instrumented = entry.test->skips_from ||
                              !deployed.covers(solidity::Tracking::needed_by(ir, *entry.test));
      if (entry.is_instrumented) instrumented.insert(subject);
    }
    project.files.push_back(harness_file(program, subject, tests, settings));
  }
  append(project.files, solidity::instrumented_files(program, instrumented));
  if (!ir.tests.empty()) append(project.files, support_files());
  return project;
}

}  // namespace cambrian::foundry
