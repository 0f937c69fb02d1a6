#include "foundry/support.h"

#include <fmt/format.h>

#include <algorithm>

namespace cambrian::foundry {

std::vector<OutputFile> support_files(const std::vector<OutputFile>& project) {
  // Each comes before those that it imports.
  std::vector<OutputFile> all{
      {.path = std::string{kCampaignPath}, .text =
#include "Campaign.sol.inc"
      },
      {.path = std::string{kDrawPath}, .text =
#include "Draw.sol.inc"
      },
      {.path = std::string{kEffectsPath}, .text =
#include "Effects.sol.inc"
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
  std::vector<OutputFile> used;
  for (OutputFile& file : all) {
    const std::string ending = fmt::format("{}\";", file.path.substr(file.path.rfind('/')));
    const auto imports_it = [&](const OutputFile& other) {
      return other.path.starts_with("test/") && other.text.find(ending) != std::string::npos;
    };
    if (std::ranges::any_of(project, imports_it) || std::ranges::any_of(used, imports_it))
      used.push_back(std::move(file));
  }
  return used;
}

}  // namespace cambrian::foundry
