#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

/// The contents of each fenced block with this language.
std::vector<std::string> blocks_in(const std::string& page, std::string_view language) {
  const std::vector<std::string_view> parts = split(page, fmt::format("```{}\n", language));
  return map_each(std::span{parts}.subspan(1), [](std::string_view rest) {
    return std::string{rest.substr(0, rest.find("```"))};
  });
}

// The Cambrian blocks of a page are one program, Jar.cam. A `console` block is a command and what
// it prints. Without one, all of the program's tests pass.
TEST(Docs, ExamplesRunAsShown) {
  std::vector<fs::path> pages = files_in("docs", ".md");
  pages.push_back(repository("README.md"));
  std::size_t examples = 0;
  for (const fs::path& file : pages) {
    SCOPED_TRACE(file.string());
    const std::string page = read_file(file);
    const Workspace workspace;
    workspace.write("Jar.cam", join(blocks_in(page, "cambrian"), "\n"));
    for (const std::string& project : blocks_in(page, "yaml")) {
      workspace.write("project.yaml", project);
      EXPECT_EQ(workspace.json({"check"})["diagnostics"], nlohmann::json::array());
    }
    const std::vector<std::string> sessions = blocks_in(page, "console");
    for (const std::string& session : sessions) {
      const std::string_view command = split(session, "\n")[0];
      const auto words =
          map_each(split(command, " "), [](std::string_view word) { return std::string{word}; });
      const cli::Finished finished = workspace.cambrian({words.begin() + 2, words.end()});
      EXPECT_EQ(fmt::format("{}\n{}{}", command, finished.err, finished.out), session);
    }
    if (sessions.empty()) {
      const cli::Finished finished = workspace.cambrian({"test", "Jar.cam", "--seed", "1"});
      EXPECT_EQ(finished.status, 0) << finished.out;
      EXPECT_EQ(finished.err, "");
    }
    examples += blocks_in(page, "cambrian").size();
  }
  EXPECT_GT(examples, 3);
}

class Example : public ::testing::TestWithParam<fs::path> {};

TEST_P(Example, PassesEverywhereWithoutAWarning) {
  const Workspace workspace;
  workspace.copy(GetParam().parent_path());
  for (const char* const engine : {"native", "lean"}) {
    const nlohmann::json report = workspace.json({"test", "--engine", engine});
    EXPECT_EQ(report["exit"], 0) << report.dump(2);
    EXPECT_EQ(report["diagnostics"], nlohmann::json::array());
  }
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  const cli::Finished forge =
      workspace.run({"env", "FOUNDRY_PROFILE=cambrian", "forge", "test", "--offline"}, "build");
  EXPECT_EQ(forge.status, 0) << forge.out << forge.err;
  EXPECT_THAT(forge.out + forge.err, Not(HasSubstr("arning")));
}

TEST(Examples, TheCounterTheLedgerAndTheTokenAreProved) {
  for (const char* const example : {"examples/counter", "examples/ledger", "examples/token"}) {
    const Workspace workspace;
    workspace.copy(repository(example));
    const cli::Finished finished = workspace.cambrian({"prove", "--strict", "--time", "300"});
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  }
}

INSTANTIATE_TEST_SUITE_P(, Example, ::testing::ValuesIn(files_in("examples", ".yaml")),
                         [](const auto& entry) {
                           return entry.param.parent_path().filename().string();
                         });

}  // namespace
}  // namespace cambrian::testing
