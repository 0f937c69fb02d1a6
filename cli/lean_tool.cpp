#include "cli/lean_tool.h"

#include <fmt/format.h>

#include <cstdlib>

#include "cli/tools.h"
#include "support/containers.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return fs::path{value == nullptr ? "" : value};
  };
  if (const fs::path cache = variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache;
  if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".cache";
  throw JobError("there is no folder for Lean's prelude; set XDG_CACHE_HOME or HOME");
}

}  // namespace

LeanTool::LeanTool(const LeanSettings& settings, lean::Prelude kind)
    : environment_{{"ELAN_TOOLCHAIN", settings.toolchain}} {
  std::string inputs = demand_version(kLean, environment_);
  const std::vector<OutputFile> files = lean::prelude_files(kind);
  for (const OutputFile& file : files) inputs += file.text;
  constexpr std::size_t kDigits = 16;
  fingerprint_ = sha256(inputs).hex(kDigits).substr(0, kDigits);
  const fs::path folder = cache_folder() / "cambrian" / ("lean-" + fingerprint_);
  environment_["LEAN_PATH"] = folder.string() + ":.";

  // A compiled module appears at once and never changes, so only a writer needs the lock.
  for (const OutputFile& file : files) {
    const fs::path compiled = fs::path{folder / file.path}.replace_extension("olean");
    if (fs::exists(compiled)) continue;
    const FolderLock lock(folder);
    if (fs::exists(compiled)) continue;
    write_file(folder / file.path, file.text);
    static_cast<void>(run({file.path, "-o", "next.olean"}, folder));
    fs::rename(folder / "next.olean", compiled);
  }
}

std::vector<std::string> LeanTool::command(const std::vector<std::string>& arguments) {
  // Long cases nest deeply, so each thread gets a stack of 256 MB.
  std::vector<std::string> words{"lean", "--tstack=262144"};
  append(words, arguments);
  return words;
}

std::string LeanTool::run(const std::vector<std::string>& arguments, const fs::path& folder) const {
  Finished finished = run_process(command(arguments), folder, environment_);
  if (finished.status != 0) throw JobError(describe_failure("lean", finished));
  return std::move(finished.out);
}

void LeanTool::compile(const std::string& path, const fs::path& folder) const {
  static_cast<void>(run({path, "-o", fs::path{path}.replace_extension("olean").string()}, folder));
}

}  // namespace cambrian::cli
