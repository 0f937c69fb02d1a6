#include "cli/output_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <optional>
#include <set>

#include "support/containers.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kManifestHeader = "cambrian manifest 1";

/// Each entry is a path and the hash of contents that cambrian gave it.
using Manifest = std::set<std::pair<std::string, std::string>>;

std::string hash_of(std::string_view text) { return keccak256(text).hex(Word::kBits / 4); }

bool stays_inside(const fs::path& path) {
  return path.is_relative() && !contains(path, fs::path{".."});
}

Manifest read_manifest(const fs::path& file) {
  Manifest manifest;
  if (!fs::exists(file)) return manifest;
  const std::string text = read_file(file);
  for (const std::string_view line : split(text, "\n")) {
    const std::vector<std::string_view> fields = split(trim(line), " ");
    if (fields.size() == 2 && stays_inside(fields[0])) manifest.emplace(fields[0], fields[1]);
  }
  return manifest;
}

/// Where files are written before they are moved into place. What a killed run left goes with it.
struct Staging {
  explicit Staging(fs::path folder) : path(std::move(folder)) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  Staging(Staging&&) = delete;
  Staging& operator=(Staging&&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

void write_manifest(const Staging& staging, const fs::path& file, const Manifest& manifest) {
  std::string text = fmt::format("{}\n", kManifestHeader);
  for (const auto& [path, hash] : manifest) text += fmt::format("{} {}\n", path, hash);
  write_file(staging.path / file.filename(), text);
  move_file(staging.path / file.filename(), file);
}

/// The text of a regular file. A link or a folder is never one of ours.
std::optional<std::string> regular_text(const fs::path& path) {
  return fs::is_regular_file(fs::symlink_status(path)) ? std::optional{read_file(path)}
                                                       : std::nullopt;
}

void demand_writable(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw JobError(fmt::format("cannot write in {}: {}", folder.string(), error.message()));
}

[[noreturn]] void refuse(const std::vector<std::string>& paths) {
  throw JobError(fmt::format(
      "nothing was written, because cambrian did not write {0}, or {0} {1} changed since:\n  {2}\n"
      "Move or delete {3}, or choose another output folder.",
      paths.size() == 1 ? "this file" : "these files", paths.size() == 1 ? "was" : "were",
      join(paths, "\n  "), paths.size() == 1 ? "it" : "them"));
}

}  // namespace

OutputChanges OutputFolder::update(std::string_view target, const std::vector<OutputFile>& files) {
  const fs::path manifest_file = path_ / kPrivateFolder / fmt::format("{}.manifest", target);
  const Manifest before = read_manifest(manifest_file);
  const auto is_ours = [&](const std::string& path, const std::optional<std::string>& text) {
    return text && before.contains({path, hash_of(*text)});
  };

  Manifest after;
  Set<std::string> wanted;
  std::vector<const OutputFile*> changed;
  std::vector<std::string> in_the_way;
  for (const OutputFile& file : files) {
    after.emplace(file.path, hash_of(file.text));
    wanted.insert(file.path);
    const std::optional<std::string> text = regular_text(path_ / file.path);
    if (text == file.text) continue;
    changed.push_back(&file);
    if (fs::exists(fs::symlink_status(path_ / file.path)) && !is_ours(file.path, text)) {
      in_the_way.push_back((path_ / file.path).string());
    }
  }
  if (!in_the_way.empty()) refuse(in_the_way);

  // Everything is on disk before anything is replaced, so a full disk leaves the old output whole.
  const Staging staging(path_ / kPrivateFolder / "staged");
  for (const OutputFile* const file : changed) {
    write_file(staging.path / file->path, file->text);
    demand_writable((path_ / file->path).parent_path());
  }
  // While files change, both versions count as ours, so that a kill leaves nothing in the way.
  Manifest both = before;
  both.insert(after.begin(), after.end());
  if (both != before) write_manifest(staging, manifest_file, both);
  for (const OutputFile* const file : changed)
    move_file(staging.path / file->path, path_ / file->path);

  OutputChanges changes{.written = changed.size(), .unchanged = files.size() - changed.size()};
  for (const auto& [path, hash] : before) {
    if (!wanted.contains(path) && is_ours(path, regular_text(path_ / path)) &&
        fs::remove(path_ / path))
      ++changes.removed;
  }
  if (after != both) write_manifest(staging, manifest_file, after);
  return changes;
}

}  // namespace cambrian::cli
