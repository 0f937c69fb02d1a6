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

/// Throws a JobError that names the path and the cause, which may be that it holds too much.
std::string read_file(const std::filesystem::path& path, std::size_t most_mebibytes = 1024);

/// Creates missing folders. Throws a JobError that names the path and the cause.
void write_file(const std::filesystem::path& path, std::string_view text);
/// The same, for a file that is written elsewhere first.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);
/// The same, but the file changes at once or not at all. It keeps its permissions, and a link stays
/// a link.
void replace_file(const std::filesystem::path& path, std::string_view text);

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
