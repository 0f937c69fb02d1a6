#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cambrian {

/// The job could not be done, for a reason that is not in the user's program.
class JobError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file of a generated project.
struct OutputFile {
  std::string path;  ///< Relative to the project's folder, with `/`.
  std::string text;
};

/// Throws a JobError that names the path and the cause.
std::string read_file(const std::filesystem::path& path);

/// Creates missing folders. Throws a JobError that names the path and the cause.
void write_file(const std::filesystem::path& path, std::string_view text);

/// New contents for a file, written beside it. The file changes only on `commit`, and then at once.
class StagedFile {
 public:
  StagedFile(std::filesystem::path path, std::string_view text);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  StagedFile(StagedFile&&) = delete;
  StagedFile& operator=(StagedFile&&) = delete;
  ~StagedFile();

  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path staged_;
};

/// Keeps other runs of cambrian out of a folder while it lives. Creates the folder.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  FolderLock(FolderLock&&) = delete;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

}  // namespace cambrian
