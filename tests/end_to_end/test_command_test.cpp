#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::HasSubstr;

constexpr std::string_view kSource = R"(entity Jar {
    routes { tip(n: u32) where n < 4_000_000_000 : throw 1 => [] }
    m_coins: u64 { in tip(n) => m_coins + n }
}

test "one coin" for Jar { call tip(1) expect m_coins == 1 }

#[tag("J-1")]
property "kept" (n: u32) for Jar {
    assume n % 3 != 0
    call tip(n)
    expect m_coins == n
    #[runs(300)] fuzz "small" { n in 0..1_000_000 }
}

property "rare <&> \" (n: u32, k: u32) for Jar with { m_coins: 5 } ctx { msg::sender: * } {
    assume n % 3 != 0 && n < 4_000_000_000
    call tip(n)
    expect (n *% 2654435761 ^ k) % 30011 != 77 + 1000
    #[runs(2000000)] fuzz "needle" {} with { m_coins: 6 }
}
)";

std::vector<std::string> titles(const Json& report) {
  return map_each(report["results"], [](const Json& result) { return result.value("title", ""); });
}

class TestCommand : public ::testing::Test {
 protected:
  void SetUp() override { workspace.write("Jar.cam", kSource); }

  Json test(std::vector<std::string> flags, const Environment& environment = {}) {
    flags.insert(flags.begin(), {"test", "Jar.cam", "--no-regressions"});
    Json report = workspace.json(flags, environment);
    for (Json& result : report["results"]) result.erase("seconds");
    return report;
  }

  /// A PATH on which `tool` is this script.
  Environment with_fake(const std::string& tool, std::string_view script) {
    workspace.write_script("bin/" + tool, script);
    return {{"PATH", fmt::format("{}:{}", (workspace / "bin").string(), std::getenv("PATH"))}};
  }

  Workspace workspace;
};

TEST_F(TestCommand, ASeedGivesTheSameReportForAnyNumberOfJobs) {
  for (const char* const seed : {"1", "2", "3"}) {
    const Json one = test({"--seed", seed, "--jobs", "1"});
    EXPECT_EQ(one["results"][2]["status"], "failed");
    for (const char* const jobs : {"2", "7"})
      EXPECT_EQ(test({"--seed", seed, "--jobs", jobs}), one);
    EXPECT_EQ(test({"--seed", seed, "--match", "needle"})["results"][0], one["results"][2]);
  }
  EXPECT_NE(test({"--seed", "1"})["results"], test({"--seed", "2"})["results"]);
}

TEST_F(TestCommand, ShardsCoverEachTestOnce) {
  for (const int shards : {1, 2, 5}) {
    std::vector<std::string> all;
    for (int shard = 1; shard <= shards; ++shard)
      append(all, titles(test({"--shard", fmt::format("{}/{}", shard, shards)})));
    EXPECT_THAT(all, ::testing::UnorderedElementsAreArray(titles(test({"--list"}))));
  }
}

TEST_F(TestCommand, TheSeedComesFromTheFlagTheEnvironmentTheProjectOrNowhere) {
  workspace.write("project.yaml", "sources: [Jar.cam]\nfuzz: { seed: 3 }\n");
  const auto seed = [&](std::vector<std::string> flags, const Environment& environment) {
    flags.insert(flags.begin(), {"test", "--no-fuzz"});
    return workspace.json(flags, environment)["seed"];
  };
  EXPECT_EQ(seed({"--seed", "18446744073709551615"}, {{"CAMBRIAN_SEED", "2"}}),
            "18446744073709551615");
  EXPECT_EQ(seed({}, {{"CAMBRIAN_SEED", "2"}}), "2");
  EXPECT_EQ(seed({}, {}), "3");
  EXPECT_NE(seed({"Jar.cam"}, {}), seed({"Jar.cam"}, {}));
  workspace.write("Jar.cam",
                  replace_all(kSource, "#[runs(2000000)]", "#[runs(2000000)] #[seed(8)]"));
  EXPECT_EQ(test({"--seed", "1"})["results"][2], test({"--seed", "2"})["results"][2]);
}

TEST_F(TestCommand, FlagsChooseTheTestsAndTheirRuns) {
  EXPECT_THAT(titles(test({"--match", "J-1"})), ::testing::ElementsAre("kept - small"));
  EXPECT_EQ(test({"--match", "kept"})["results"][0]["cases"], 300);
  EXPECT_EQ(test({"--match", "kept", "--runs", "7"})["results"][0]["cases"], 7);
  EXPECT_EQ(test({"--match", "kept", "--runs", "7", "--thorough"})["results"][0]["cases"], 7000);
  EXPECT_EQ(test({"--match", "kept", "--runs", "7", "--engine", "forge"})["results"][0]["cases"],
            7);
  EXPECT_FALSE(test({"--list"})["results"][0].contains("status"));
  for (const Json& report : {test({"--no-fuzz"}), test({}, {{"CAMBRIAN_NO_FUZZ", "1"}})}) {
    EXPECT_EQ(report["results"][0]["status"], "passed");
    EXPECT_EQ(report["results"][2]["status"], "skipped");
    EXPECT_EQ(report["exit"], 0);
  }
  EXPECT_EQ(test({"--match", "nothing"})["exit"], 2);
  for (const auto& flags : std::vector<std::vector<std::string>>{{"--runs", "0"},
                                                                 {"--seed", "-1"},
                                                                 {"--shard", "3/2"},
                                                                 {"--time", "0"},
                                                                 {"--engine", "evm"},
                                                                 {"--replay", "x"}}) {
    EXPECT_EQ(workspace.cambrian({"test", "Jar.cam", flags[0], flags[1]}).status, 2) << flags[0];
  }
  EXPECT_EQ(workspace.cambrian({"test", "Jar.cam"}, {{"CAMBRIAN_SEED", "soon"}}).status, 2);
}

TEST_F(TestCommand, ATimeLimitReplacesTheCountOfRuns) {
  workspace.write("Jar.cam", replace_all(kSource, "0..1_000_000", "0..1_000_000_000"));
  for (const char* const engine : {"native", "forge"}) {
    const Json result =
        test({"--match", "kept", "--time", "0.5", "--engine", engine})["results"][0];
    EXPECT_EQ(result["status"], "passed") << engine;
    EXPECT_GT(result["cases"], 300) << engine;
  }
}

TEST_F(TestCommand, ACounterexampleCanBeReplayedAndPasted) {
  const Json found = test({"--seed", "1"})["results"][2];
  const std::string instance = found["counterexample"]["test"];
  for (const char* const engine : {"native", "forge", "lean"}) {
    const Json replayed = test({"--replay", found["replay"], "--engine", engine});
    ASSERT_EQ(replayed["results"].size(), 1);
    EXPECT_EQ(replayed["results"][0]["counterexample"], found["counterexample"]) << engine;
    EXPECT_EQ(replayed["results"][0]["reason"], found["reason"]) << engine;
  }
  workspace.write("Jar.cam", replace_all(kSource, "#[runs(2000000)]", instance + " #[runs(1)]"));
  EXPECT_EQ(test({"--match", "counterexample"})["results"][0]["reason"], found["reason"]);
}

// Every failing instance of the sample programs, whatever its inputs, pins and reason.
TEST(PastedInstances, FailWhereTheOriginalDid) {
  std::size_t pasted = 0;
  for (const fs::path& file : files_in("tests/programs", ".cam")) {
    const Workspace workspace;
    workspace.copy(file);
    const std::string name = file.filename().string();
    const std::string source = workspace.read(name);
    const Json report = workspace.json({"test", name, "--no-regressions", "--seed", "1"});
    for (const Json& result : report["results"]) {
      if (!result.contains("/counterexample/test"_json_pointer)) continue;
      std::vector<std::string> lines =
          map_each(split(source, "\n"), [](std::string_view line) { return std::string{line}; });
      auto end = lines.begin() + result.value("line", 0);
      while (*end != "}") ++end;
      lines.insert(end, result["counterexample"]["test"]);
      workspace.write(name, join(lines, "\n"));
      const Json again =
          workspace.json({"test", name, "--no-regressions", "--match", " - counterexample"});
      ASSERT_EQ(again["exit"], 1) << again.dump(2);
      EXPECT_EQ(again["results"][0]["reason"], result["reason"]);
      ++pasted;
    }
  }
  EXPECT_GT(pasted, 40);
}

TEST_F(TestCommand, TheReportSaysWhatIsWrong) {
  workspace.write("Jar.cam", replace_all(kSource, "m_coins == n", "m_coins < 500"));
  const cli::Finished finished =
      workspace.cambrian({"test", "Jar.cam", "--match", "kept", "--seed", "1"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(
      finished.out,
      ::testing::ContainsRegex(
          R"(^failed  kept - small  \([0-9]+ cases?, [0-9]+ rejected, [0-9]+ shrink steps\))"));
  EXPECT_THAT(finished.out, HasSubstr("failed: kept - small\n"
                                      "  --> Jar.cam:12:5\n"
                                      "12 |     expect m_coins < 500\n"
                                      "   |     ^^^^^^^^^^^^^^^^^^^^\n"
                                      "expected less than 500, actual 500\n"
                                      "inputs:\n  n = 500\n"
                                      "calls:\n  tip(500)\n"
                                      "run it again:\n  cambrian test Jar.cam --replay "));
  EXPECT_THAT(finished.out,
              HasSubstr("  test \"counterexample\" { n: 500 }\n\n0 passed, 1 failed; seed 1\n"));
}

TEST_F(TestCommand, ShrinkingCanBeTurnedOff) {
  workspace.write("project.yaml", "sources: [Jar.cam]\nfuzz: { shrink: false }\n");
  workspace.write("Jar.cam", replace_all(kSource, "m_coins == n", "m_coins * 2 < 999"));
  const Json result =
      workspace.json({"test", "--match", "kept", "--seed", "1", "--no-guidance"})["results"][0];
  EXPECT_EQ(result["shrink_steps"], 0);
  EXPECT_NE(result["counterexample"]["inputs"]["n"], "500");
}

TEST_F(TestCommand, JunitKeepsTitlesAsText) {
  const cli::Finished finished =
      workspace.cambrian({"test", "Jar.cam", "--format", "junit", "--seed", "1"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out,
              HasSubstr(R"(<testsuite name="Jar" tests="3" failures="1" errors="0" skipped="0")"));
  EXPECT_THAT(
      finished.out,
      HasSubstr(
          R"(<testcase name="rare &lt;&amp;&gt; \ - needle" classname="Jar" file="Jar.cam" line="20")"));
  workspace.write("Jar.cam", "entity");
  EXPECT_THAT(workspace.cambrian({"test", "Jar.cam", "--format", "junit"}).out,
              HasSubstr(R"(errors="1")"));
}

TEST_F(TestCommand, CtrlCReportsWhatWasFoundSoFar) {
  workspace.write("Jar.cam", replace_all(kSource, "0..1_000_000", "0..1_000_000_000"));
  const cli::Finished finished =
      workspace.run({"timeout", "--foreground", "--preserve-status", "--signal", "INT", "2",
                     cambrian_binary(), "test", "Jar.cam", "--time", "600", "--format", "json"});
  const Json report = Json::parse(finished.out);
  EXPECT_EQ(finished.status, 2);
  EXPECT_EQ(report["results"][0]["status"], "passed");
  EXPECT_EQ(report["results"][1]["status"], "skipped");
  EXPECT_GT(report["results"][1]["cases"], 0);
  EXPECT_EQ(report["results"][2]["status"], "skipped");
}

TEST_F(TestCommand, TheNativeEngineNeedsNoOtherProgram) {
  EXPECT_EQ(test({"--match", "kept"}, {{"PATH", "/nowhere"}})["exit"], 0);
  EXPECT_FALSE(fs::exists(workspace / "build"));
}

TEST_F(TestCommand, AToolsFailureIsAnErrorAndNeverACounterexample) {
  const auto expect_error = [&](const std::string& engine, const Environment& environment,
                                std::string_view reason) {
    const Json report = test({"--engine", engine, "--match", "one coin"}, environment);
    EXPECT_EQ(report["exit"], 2) << reason;
    EXPECT_EQ(report["results"][0]["status"], "error") << reason;
    EXPECT_FALSE(report["results"][0].contains("counterexample")) << reason;
    EXPECT_THAT(report["results"][0].value("reason", ""), HasSubstr(reason));
  };
  expect_error("forge", {{"PATH", "/nowhere"}}, "install Foundry");
  expect_error("lean", {{"PATH", "/nowhere"}}, "install Lean 4");
  expect_error("forge", with_fake("forge", "kill -SEGV $$"), "forge failed");
  expect_error("forge", with_fake("forge", R"([ "$1" = --version ] && echo 1.10.0 || echo {})"),
               "did not run this test");
  expect_error("forge", with_fake("forge", "echo 'forge 0.2.0 (5ac78a9 2024-03-01)'"),
               "forge 0.2 is too old; install Foundry 1.7 or later, with `foundryup`");
  expect_error("lean", with_fake("lean", "echo 'Lean (version 4.9.0, Release)'"),
               "lean 4.9 is too old; install Lean 4.33 or later, with `elan`");
  expect_error("lean", with_fake("lean", "echo broken; exit 1"), "broken");
  expect_error("lean", with_fake("lean", "exit 0"), "no version");
  // Real forge: too little gas for `setUp`, and a compiler that fails.
  expect_error("forge", {{"FOUNDRY_GAS_LIMIT", "100000"}}, "forge failed");
  workspace.write_script(
      "solc",
      R"([ "$1" = --version ] && echo "Version: 0.8.39+commit.00000000.Linux.g++" || exit 1)");
  fs::remove_all(workspace / "build");
  expect_error("forge", {{"FOUNDRY_SOLC", (workspace / "solc").string()}}, "forge failed");
}

}  // namespace
}  // namespace cambrian::testing
