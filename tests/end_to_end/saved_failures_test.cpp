#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

constexpr std::string_view kSource = R"(entity Jar {
    routes { tip(n: u32) => [] }
    m_coins: u32 { in tip(n) => n }
    m_by: HashMap<u8, i8> { in tip(_) => m_by }
}
property "small" (n: u32, on: bool) for Jar with { m_by: * } ctx { sys::now: * } {
    call tip(n)
    expect m_coins < 777 || m_by[3] >= 0
}
)";

// Users have committed files like this one, so every later version must read it.
constexpr std::string_view kFormatOne = R"(cambrian failures, format 1
# Counterexamples that `cambrian test` replays before it draws new cases. Commit this file.
# Delete an entry once you no longer want it.

failure Jar "small"
  n = 777
  on = false
  m_by = { 3 => -1 }
  sys::now = 0
)";

class SavedFailures : public ::testing::Test {
 protected:
  void SetUp() override { workspace.write("Jar.cam", kSource); }

  Workspace workspace;
};

TEST_F(SavedFailures, AreWrittenOnceAsNamedValues) {
  EXPECT_EQ(workspace.cambrian({"test", "Jar.cam", "--no-regressions"}).status, 1);
  EXPECT_FALSE(std::filesystem::exists(workspace / "Jar.failures"));
  for (const bool is_replayed : {false, true}) {
    EXPECT_EQ(workspace.json({"test", "Jar.cam", "--seed", "1"})["results"][0]["saved"],
              is_replayed);
    EXPECT_EQ(workspace.read("Jar.failures"), kFormatOne);
  }
}

TEST_F(SavedFailures, AreReplayedFirstAfterEditsAndOnForge) {
  workspace.write("Jar.failures", "\xEF\xBB\xBF" + replace_all(kFormatOne, "\n", "\r\n"));
  workspace.write("Jar.cam", "// A new first line.\n" +
                                 replace_all(kSource, "(n: u32, on: bool)", "(on: bool, n: u16)"));
  for (const char* const engine : {"native", "forge"}) {
    const Json result =
        workspace.json({"test", "Jar.cam", "--runs", "1", "--engine", engine})["results"][0];
    EXPECT_EQ(result["saved"], true) << engine;
    EXPECT_EQ(result["counterexample"]["inputs"]["n"], "777") << engine;
  }
  EXPECT_EQ(workspace.json({"test", "Jar.cam", "--runs", "1", "--no-regressions"})["exit"], 0);
}

TEST_F(SavedFailures, BecomeConcreteFoundryTests) {
  workspace.write("Jar.failures", kFormatOne);
  const auto forge = [&] {
    EXPECT_EQ(workspace.cambrian({"build", "Jar.cam"}).status, 0);
    return workspace.run({"forge", "test", "--offline", "--match-test", "saved_failure"}, "build")
        .out;
  };
  EXPECT_THAT(forge(),
              ::testing::ContainsRegex(R"(FAIL: Jar.cam:8: .*test_small___saved_failure_1\(\))"));
  workspace.write("Jar.cam", replace_all(kSource, "< 777", "<= 777"));
  EXPECT_THAT(forge(), HasSubstr("[PASS] test_small___saved_failure_1()"));
}

TEST_F(SavedFailures, AreKeptAndReportedWhenTheyNoLongerFit) {
  workspace.write("Jar.failures", kFormatOne);
  workspace.write("Jar.cam", replace_all(kSource, "on: bool", "off: bool"));
  const Json report = workspace.json({"test", "Jar.cam"});
  EXPECT_EQ(report["diagnostics"][0]["code"], "W26");
  EXPECT_THAT(workspace.read("Jar.failures"), ::testing::StartsWith(std::string{kFormatOne}));
  EXPECT_THAT(workspace.read("Jar.failures"), HasSubstr("off = false"));
}

TEST_F(SavedFailures, OfAnUnknownFormatStopTheRunAndStayAsTheyAre) {
  const std::string newer = replace_all(kFormatOne, "format 1", "format 2");
  workspace.write("Jar.failures", newer);
  EXPECT_EQ(workspace.cambrian({"test", "Jar.cam"}).status, 2);
  EXPECT_EQ(workspace.read("Jar.failures"), newer);
}

TEST_F(SavedFailures, FromRunsAtTheSameTimeAreAllKept) {
  constexpr int kRuns = 12;
  std::string source{kSource.substr(0, kSource.find("property"))};
  for (int i = 0; i < kRuns; ++i)
    source += fmt::format("property \"p{}\" (n: u32) for Jar {{ call tip(n) expect n < 9 }}\n", i);
  workspace.write("Jar.cam", source);
  std::vector<std::future<cli::Finished>> runs;
  for (int shard = 1; shard <= kRuns; ++shard) {
    runs.push_back(std::async(std::launch::async, [this, shard] {
      return workspace.cambrian(
          {"test", "Jar.cam", "--shard", fmt::format("{}/{}", shard, int{kRuns})});
    }));
  }
  for (auto& run : runs) EXPECT_EQ(run.get().status, 1);
  EXPECT_EQ(split(workspace.read("Jar.failures"), "\n  n = 9\n").size(), kRuns + 1);
}

}  // namespace
}  // namespace cambrian::testing
