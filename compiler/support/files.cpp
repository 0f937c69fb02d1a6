#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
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

bool write_all(const fs::path& path, std::string_view text) {
  std::ofstream out(path, std::ios::binary);
  out << text;
  out.close();
  return !out.fail();
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t most_mebibytes) {
  std::ifstream in(path, std::ios::binary);
  std::string text;
  // The size of a pipe or a device is known only by reading it.
  for (std::array<char, 16384> chunk{}; in;) {
    in.read(chunk.data(), chunk.size());
    text.append(chunk.data(), static_cast<std::size_t>(in.gcount()));
    if (text.size() > most_mebibytes << 20U) {
      throw JobError(
          fmt::format("{} is larger than the limit of {} MiB", path.string(), most_mebibytes));
    }
  }
  if (!in.eof()) fail("read", path);
  return text;
}

void write_file(const fs::path& path, std::string_view text) {
  create_folder(path.parent_path());
  if (!write_all(path, text)) fail("write", path);
}

void move_file(const fs::path& from, const fs::path& to) {
  create_folder(to.parent_path());
  std::error_code error;
  fs::rename(from, to, error);
  if (error) fail("write", to, error);
}

void replace_file(const fs::path& path, std::string_view text) {
  const fs::file_status before = fs::status(path);
  // Renaming would put a file in the place of a pipe or a device.
  if (fs::exists(before) && !fs::is_regular_file(before)) {
    write_file(path, text);
    return;
  }
  create_folder(path.parent_path());
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path staged = fmt::format("{}.{}.cambrian-new", target.string(), getpid());
  const bool is_replaced =
      write_all(staged, text) &&
      (!fs::exists(before) ||
       chmod(staged.c_str(), static_cast<mode_t>(before.permissions())) == 0) &&
      rename(staged.c_str(), target.c_str()) == 0;
  if (is_replaced) return;
  const std::error_code cause{errno, std::generic_category()};
  unlink(staged.c_str());
  fail("write", path, cause);
}

FolderLock::FolderLock(const fs::path& folder) {
  create_folder(folder);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0) fail("lock", folder);
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace cambrian
