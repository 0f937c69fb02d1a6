#include "cli/watch.h"

#include <chrono>
#include <thread>

namespace cambrian::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kInterval{100};

/// The earliest time if the path is missing.
fs::file_time_type changed_at(const fs::path& path) {
  std::error_code missing;
  return fs::last_write_time(path, missing);
}

bool differs(const SourceFile& file) {
  try {
    return SourceFile("", "", read_file(file.path())).text() != file.text();
  } catch (const JobError&) {
    return true;
  }
}

}  // namespace

void wait_for_edit(const Report& report) {
  const Sources& sources = report.compilation.sources;
  const bool may_miss_a_file = report.problem || report.compilation.diagnostics.has_errors();
  std::vector<fs::path> paths;
  std::vector<const SourceFile*> files;
  for (const FileId id : sources.ids()) {
    const fs::path path = fs::absolute(sources[id].path());
    // The run itself writes that one.
    if (path.extension() == ".failures") continue;
    files.push_back(&sources[id]);
    paths.push_back(path);
    if (may_miss_a_file) paths.push_back(path.parent_path());
  }
  const auto times = map_each(paths, changed_at);
  if (std::ranges::any_of(files, [](const SourceFile* file) { return differs(*file); })) return;
  while (map_each(paths, changed_at) == times) std::this_thread::sleep_for(kInterval);
  // An editor may save in several steps.
  std::this_thread::sleep_for(kInterval / 4);
}

}  // namespace cambrian::cli
