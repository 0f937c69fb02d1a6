#include "cli/external_engines.h"

#include <cmath>

#include "cli/output_folder.h"
#include "cli/process.h"
#include "foundry/project.h"
#include "foundry/results.h"
#include "lean/project.h"
#include "lean/results.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

/// A tool that cannot start counts as one that failed.
Finished run_tool(const std::vector<std::string>& command, const OutputFolder& folder,
                  std::string_view product,
                  const std::map<std::string, std::string>& environment = {}) {
  try {
    return run_process(command, folder.path(), environment);
  } catch (const JobError& error) {
    return {.status = -1,
            .err = fmt::format("{}; install {} and put `{}` on PATH", error.what(), product,
                               command[0])};
  }
}

std::string describe_failure(std::string_view tool, const Finished& finished) {
  constexpr std::size_t kLongest = 2000;
  const std::string output = fmt::format("{}\n{}", trim(finished.err), trim(finished.out));
  const std::string shown =
      join(map_each(split(first_characters(trim(output), kLongest), "\n"), printable), "\n");
  return finished.status < 0
             ? shown
             : fmt::format("{} failed with exit status {}:\n{}", tool, finished.status, shown);
}

}  // namespace

std::vector<ir::Verdict> run_on_forge(const Compilation& compilation, const Options& options) {
  const ir::Module& ir = compilation.ir;
  if (ir.tests.empty()) return {};
  const foundry::Project project =
      foundry::generate(ir, compilation.sources, compilation.project.settings);
  OutputFolder folder(compilation.project.output_dir / kPrivateFolder / "forge");
  folder.update("evm", project.files);
  // Forge would replay the failures of earlier runs under any seed.
  std::filesystem::remove_all(folder.path() / "cache" / "fuzz");

  std::map<std::string, std::string> environment;
  if (options.seconds)
    environment["FOUNDRY_FUZZ_TIMEOUT"] = fmt::to_string(std::ceil(*options.seconds));
  // A seed repeats a run only on one thread.
  const Finished finished = run_tool({"forge", "test", "--json", "--root", ".", "--threads",
                                      fmt::to_string(options.jobs.value_or(1))},
                                     folder, "Foundry", environment);
  auto verdicts = foundry::read_results(finished.out, ir, compilation.sources, project.tests);
  if (verdicts && (finished.status == 0 || finished.status == 1)) return std::move(*verdicts);
  return {ir.tests.size(), ir::Verdict{.reason = describe_failure("forge", finished)}};
}

std::vector<ir::Verdict> run_on_lean(const Compilation& compilation) {
  const ir::Module& ir = compilation.ir;
  if (std::ranges::all_of(ir.tests, &ir::Test::is_fuzz)) return lean::read_results("", ir);
  OutputFolder folder(compilation.project.output_dir / kPrivateFolder / "lean");
  folder.update("lean",
                lean::generate_runner(ir, compilation.sources, compilation.project.settings));
  Finished finished = run_tool({"lake", "build"}, folder, "Lean 4");
  if (finished.status == 0)
    finished = run_tool({"lake", "env", "lean", std::string{lean::kRunnerFile}}, folder, "Lean 4");
  std::vector<ir::Verdict> verdicts =
      lean::read_results(finished.status == 0 ? finished.out : "", ir);
  for (ir::Verdict& verdict : verdicts) {
    if (verdict.status == ir::Status::error && finished.status != 0)
      verdict.reason = describe_failure("lake", finished);
  }
  return verdicts;
}

}  // namespace cambrian::cli
