#include <gmock/gmock.h>

#include "readers/damage.h"
#include "readers/readers.h"
#include "testing/random_program.h"
#include "testing/workspace.h"

// A seeded taste of what `./dev fuzz` does at length.
namespace cambrian::testing {
namespace {

void try_damaged(Reader reader, const std::vector<std::filesystem::path>& files,
                 std::uint64_t count) {
  const Workspace scratch;
  const auto samples = map_each(files, [](const auto& file) { return read_file(file); });
  const std::vector<std::uint64_t> all = seeds(count);
  std::size_t accepted = 0;
  for (const std::uint64_t seed : all) {
    std::string text = samples[seed % samples.size()];
    for (std::uint64_t edit = 0; edit <= seed % 3; ++edit) text = damaged(text, (3 * seed) + edit);
    ASSERT_NO_THROW(accepted += reader(text, scratch / ".") ? 1 : 0) << "seed " << seed << ":\n"
                                                                     << text;
  }
  // Both the later passes and the errors were reached.
  EXPECT_GT(accepted, all.size() / 20);
  EXPECT_LT(accepted, all.size());
}

TEST(DamagedFiles, OfSourceAreRunOrRefused) {
  std::vector<std::filesystem::path> files = files_in("tests/programs", ".cam");
  append(files, files_in("tests/diagnostics", ".cam"));
  try_damaged(try_source, files, 1000);
}

TEST(DamagedFiles, OfAProjectAreReadOrRefused) {
  try_damaged(try_project_file, files_in("tests/fuzz/samples", ".yaml"), 1000);
}

TEST(DamagedFiles, OfSavedFailuresAreReplayedOrReported) {
  try_damaged(try_saved_failures, files_in("tests/fuzz/samples", ".failures"), 1000);
}

}  // namespace
}  // namespace cambrian::testing
