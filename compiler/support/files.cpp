#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace cambrian {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail(std::string_view verb, const fs::path& path,
                       std::error_code cause = {errno, std::generic_category()}) {
  throw JobError(fmt::format("cannot {} {}: {}", verb, path.string(), cause.message()));
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) fail("create the folder", folder, error);
}

}  // namespace

std::string read_file(const fs::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) fail("read", path);
  if (fs::is_directory(path)) fail("read", path, make_error_code(std::errc::is_a_directory));
  std::ostringstream text;
  text << in.rdbuf();
  return std::move(text).str();
}

void write_file(const fs::path& path, std::string_view text) {
  create_folder(path.parent_path());
  std::ofstream out(path, std::ios::binary);
  out << text;
  out.close();
  if (!out) fail("write", path);
}

StagedFile::StagedFile(fs::path path, std::string_view text)
    : path_(std::move(path)), staged_(fmt::format("{}.{}.cambrian-new", path_.string(), getpid())) {
  try {
    write_file(staged_, text);
  } catch (const JobError&) {
    unlink(staged_.c_str());
    throw;
  }
}

StagedFile::~StagedFile() { unlink(staged_.c_str()); }

void StagedFile::commit() {
  std::error_code error;
  fs::rename(staged_, path_, error);
  if (error) fail("write", path_, error);
}

FolderLock::FolderLock(const fs::path& folder) {
  create_folder(folder);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0) fail("lock", folder);
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace cambrian
