#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace cambrian::cli {

/// Under an output folder: where cambrian keeps its own records and scratch projects.
inline constexpr std::string_view kPrivateFolder = ".cambrian";

struct OutputChanges {
  std::size_t written = 0;
  std::size_t unchanged = 0;
  std::size_t removed = 0;
};

/// A folder that receives generated files. No other run of cambrian writes to it while this lives.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path) : path_(std::move(path)), lock_(path_) {}

  /// Makes `files` the folder's output for one target. A manifest records what cambrian wrote, and
  /// nothing else is ever replaced or removed. If something is in the way, or a file cannot be
  /// written, it throws a JobError and the earlier output stays.
  OutputChanges update(std::string_view target, const std::vector<OutputFile>& files);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  FolderLock lock_;
};

}  // namespace cambrian::cli
