#include "cli/tools.h"

#include <fmt/format.h>

#include <sstream>

#include "cli/process.h"
#include "support/files.h"

namespace cambrian::cli {

std::string demand_version(const Tool& tool,
                           const std::map<std::string, std::string>& environment) {
  const auto refusal = [&](std::string_view cause) {
    return NothingToUse(fmt::format("{}; install {} {}.{} or later, with {}, and put `{}` on PATH",
                                    cause, tool.product, tool.oldest.first, tool.oldest.second,
                                    tool.ways_to_get, tool.program));
  };
  Finished finished;
  try {
    finished = run_process({tool.program, "--version"}, ".", environment);
  } catch (const JobError& error) {
    throw refusal(error.what());
  }
  if (finished.status != 0) throw JobError(describe_failure(tool.program, finished));
  const std::string& text = finished.out;
  std::istringstream digits(text.substr(std::min(text.find_first_of("0123456789"), text.size())));
  std::pair<unsigned, unsigned> version;
  if (!((digits >> version.first).ignore() >> version.second))
    throw refusal(fmt::format("`{} --version` names no version", tool.program));
  if (version < tool.oldest)
    throw refusal(fmt::format("{} {}.{} is too old", tool.program, version.first, version.second));
  return text;
}

}  // namespace cambrian::cli
