#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kJar = R"(entity Jar {
    routes { tip(n: u32) => [] }
    m_coins: u32 { in tip(n) => m_coins + n }
    m_by: HashMap<address, u32> { in tip(n) => m_by.insert(msg::sender, n) }
}
)";

constexpr std::string_view kProperty =
    R"(property "a tip is kept" (n: u32) for Jar with { m_coins: 7 } {
    assume n % 2 == 0
    call tip(n)
    expect m_coins == 7 + n
    test "odd" { n: 3 }
    #[runs(500)] #[tag("J-1")] #[seed(5)] fuzz "small" { n in 1234..5678 }
    fuzz "from anywhere" { n in 1000..1010 } with { m_coins: * }
}
)";

std::map<std::string, std::string> snapshot(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder).string()] = read_file(entry);
  }
  return files;
}

class Build : public ::testing::Test {
 protected:
  void SetUp() override {
    workspace.write("project.yaml",
                    "name: jar\nsources: [Jar.cam, Jar.fuzz.cam]\nfuzz: { runs: 100, seed: 9, "
                    "max_local_rejects: 30 }\n");
    workspace.write("Jar.cam", kJar);
    workspace.write("Jar.fuzz.cam", kProperty);
  }

  Workspace workspace;
};

TEST_F(Build, PlainForgeRunsTheHarnessesWithTheProjectsKnobs) {
  ASSERT_EQ(workspace.cambrian({"build", "--target", "evm"}).status, 0);
  EXPECT_THAT(
      workspace.read("build/foundry.toml"),
      HasSubstr("[profile.default.fuzz]\nruns = 100\nmax_test_rejects = 3000\nseed = \"0x9\""));
  const cli::Finished forge = workspace.run({"forge", "test", "--offline"}, "build");
  EXPECT_EQ(forge.status, 1);
  EXPECT_THAT(forge.out + forge.err, Not(HasSubstr("Warning")));
  EXPECT_THAT(forge.out, HasSubstr("[PASS] test_a_tip_is_kept___odd()"));
  EXPECT_THAT(forge.out,
              HasSubstr("[PASS] testFuzz_a_tip_is_kept___small_J_1(uint32) (runs: 500,"));
  EXPECT_THAT(forge.out,
              ::testing::ContainsRegex(
                  "FAIL: Jar.fuzz.cam:[34]: .*; inputs: n = 100[02468]; m_coins = [0-9]+"));
}

TEST_F(Build, NoRangeOrInstanceReachesATheorem) {
  ASSERT_EQ(workspace.cambrian({"build", "--target", "lean"}).status, 0);
  const std::string theorems = workspace.read("build/Theorems.lean");
  EXPECT_EQ(split(theorems, "\ntheorem ").size(), 2);
  EXPECT_THAT(theorems, HasSubstr("theorem Jar.Spec.Properties.a_tip_is_kept :"));
  EXPECT_THAT(workspace.read("build/Spec.lean"),
              HasSubstr("a_tip_is_kept : Prop :=\n  ∀ (n : U32),"));
  const auto with_instances = snapshot(workspace / "build");
  workspace.write("Jar.fuzz.cam",
                  std::string{kProperty.substr(0, kProperty.find("    test"))} + "}\n");
  ASSERT_EQ(workspace.cambrian({"build", "--target", "lean"}).status, 0);
  EXPECT_EQ(snapshot(workspace / "build"), with_instances);
}

TEST_F(Build, WithoutProofHelpersEveryTheoremIsOnlyStated) {
  workspace.write(
      "lean.yaml",
      "target: lean\nsources: [Jar.cam, Jar.fuzz.cam]\nlean: { proof_helpers: false }\n");
  ASSERT_EQ(workspace.cambrian({"build", "lean.yaml"}).status, 0);
  EXPECT_THAT(workspace.read("build/Theorems.lean"), Not(::testing::ContainsRegex("auto[^I]")));
  const cli::Finished lake = workspace.run({"lake", "build"}, "build");
  EXPECT_EQ(lake.status, 0) << lake.out;
  EXPECT_THAT(lake.out, HasSubstr("declaration uses `sorry`"));
}

TEST_F(Build, TestsNeverChangeTheContracts) {
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  const auto before = snapshot(workspace / "build/src");
  workspace.write("Jar.fuzz.cam", R"(pure fn one() -> u32 { 1 }
    test "keys" for Jar skip from { call tip(one()) expect m_by.len() == 1 })");
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  EXPECT_EQ(snapshot(workspace / "build/src"), before);
  EXPECT_TRUE(fs::exists(workspace / "build/test/support/Jar.instrumented.sol"));
}

TEST_F(Build, TheSameInputGivesTheSameBytesFromAnyFolderAndHoweverItWasSaved) {
  const Workspace other;
  for (const char* const name : {"project.yaml", "Jar.cam", "Jar.fuzz.cam"}) {
    other.write(fs::path{"my jar é"} / name,
                "\xEF\xBB\xBF" + replace_all(workspace.read(name), "\n", "\r\n"));
  }
  for (const char* const target : {"evm", "lean"}) {
    ASSERT_EQ(workspace.cambrian({"build", "--target", target}).status, 0);
    ASSERT_EQ(other.cambrian({"build", "my jar é", "--target", target}).status, 0);
  }
  EXPECT_EQ(snapshot(workspace / "build"), snapshot(other / "my jar é/build"));
}

TEST_F(Build, UnchangedFilesAreNotRewritten) {
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  const auto long_ago =
      fs::last_write_time(workspace / "build/src/Jar.sol") - std::chrono::hours{1};
  fs::last_write_time(workspace / "build/src/Jar.sol", long_ago);
  workspace.write("Jar.fuzz.cam", replace_all(kProperty, "5678", "5679"));
  EXPECT_EQ(workspace.json({"build"})["output"]["written"], 1);
  EXPECT_EQ(fs::last_write_time(workspace / "build/src/Jar.sol"), long_ago);
}

TEST_F(Build, OnlyItsOwnStaleFilesAreRemoved) {
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  ASSERT_EQ(workspace.cambrian({"build", "--target", "lean"}).status, 0);
  workspace.write("build/src/Mine.sol", "// mine");
  workspace.write("build/test/Jar.t.sol", "// edited");
  workspace.write("Jar.cam", replace_all(kJar, "Jar", "Pot"));
  workspace.write("Jar.fuzz.cam", "");
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  EXPECT_FALSE(fs::exists(workspace / "build/src/Jar.sol"));
  EXPECT_TRUE(fs::exists(workspace / "build/src/Pot.sol"));
  EXPECT_TRUE(fs::exists(workspace / "build/Model.lean"));
  EXPECT_EQ(workspace.read("build/src/Mine.sol"), "// mine");
  EXPECT_EQ(workspace.read("build/test/Jar.t.sol"), "// edited");
}

TEST_F(Build, AFileThatItDidNotWriteStopsIt) {
  workspace.write("build/foundry.toml", "# mine");
  const cli::Finished refused = workspace.cambrian({"build"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("build/foundry.toml"));
  EXPECT_EQ(snapshot(workspace / "build"),
            (std::map<std::string, std::string>{{"foundry.toml", "# mine"}}));

  fs::remove(workspace / "build/foundry.toml");
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  workspace.write("build/src/Jar.sol", "// edited");
  EXPECT_EQ(workspace.cambrian({"build"}).status, 2);
  EXPECT_EQ(workspace.read("build/src/Jar.sol"), "// edited");
}

TEST_F(Build, AFailedBuildLeavesTheLastGoodOutput) {
  workspace.write("Jar.fuzz.cam", "");
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  workspace.write("build/test", "a file where a folder must go");
  const auto before = snapshot(workspace / "build");
  workspace.write("Jar.cam", replace_all(kJar, "m_coins + n", "m_coins + m"));
  EXPECT_EQ(workspace.cambrian({"build"}).status, 1);
  workspace.write("Jar.cam", replace_all(kJar, "m_coins + n", "m_coins * n"));
  workspace.write("Jar.fuzz.cam", kProperty);
  EXPECT_EQ(workspace.cambrian({"build"}).status, 2);
  EXPECT_EQ(snapshot(workspace / "build"), before);
}

// A limit on the size of files stands for a full disk. Unless it is ignored, its signal kills.
TEST_F(Build, AFullDiskOrAKillLeavesNoHalfWrittenFile) {
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  const auto before = snapshot(workspace / "build");
  workspace.write("Jar.cam", replace_all(kJar, "m_coins + n", "m_coins * n"));
  workspace.write("Jar.fuzz.cam", replace_all(kProperty, "5678", "5679"));
  const auto limited = [&](std::string_view prelude) {
    return workspace.run({"sh", "-c", fmt::format(R"({}; ulimit -f 2; exec "$0" build)", prelude),
                          cambrian_binary()});
  };
  const cli::Finished full = limited("trap '' XFSZ");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("File too large"));
  EXPECT_EQ(snapshot(workspace / "build"), before);

  EXPECT_GT(limited("ulimit -c 0").status, 128);
  auto left = snapshot(workspace / "build");
  EXPECT_GT(std::erase_if(
                left, [](const auto& file) { return file.first.starts_with(".cambrian/staged/"); }),
            0);
  EXPECT_EQ(left, before);
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  ASSERT_EQ(workspace.cambrian({"build", "-o", "fresh"}).status, 0);
  EXPECT_EQ(snapshot(workspace / "build"), snapshot(workspace / "fresh"));
}

TEST_F(Build, AnotherFoundryProjectCanUseTheContracts) {
  workspace.write("foundry.toml", "[profile.default]\nremappings = [\"jar/=build/src/\"]\n");
  workspace.write("test/Mine.t.sol", R"(// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;
import {CambrianFactory} from "jar/CambrianFactory.sol";
import {Jar} from "jar/Jar.sol";
contract MineTest {
    function test_mine() public {
        Jar jar = Jar(new CambrianFactory().deployJar());
        jar.tip(3);
        require(jar.m_coins() == 3);
    }
})");
  const auto before = snapshot(workspace / ".");
  EXPECT_EQ(workspace.cambrian({"build", "-o", "."}).status, 2);
  EXPECT_EQ(snapshot(workspace / "."), before);
  ASSERT_EQ(workspace.cambrian({"build"}).status, 0);
  const cli::Finished forge = workspace.run({"forge", "test", "--offline"});
  EXPECT_THAT(forge.out, HasSubstr("1 tests passed, 0 failed")) << forge.err;
}

TEST_F(Build, CheckWritesNothingAndFindsTheNearestProject) {
  workspace.write("deep/er/note.txt", "");
  const auto before = snapshot(workspace / ".");
  EXPECT_EQ(workspace.run({cambrian_binary(), "check"}, "deep/er").status, 0);
  EXPECT_EQ(snapshot(workspace / "."), before);
  fs::remove(workspace / "Jar.fuzz.cam");
  const nlohmann::json report = workspace.json({"check"});
  EXPECT_EQ(report["exit"], 2);
  EXPECT_THAT(report.value("error", ""), HasSubstr("project.yaml:2: cannot read Jar.fuzz.cam"));
}

TEST_F(Build, UnpayableConstructorsRefuseValueOnAllEngines) {
  workspace.write(
      "project.yaml",
      "sources: [Jar.cam]\nevm: { allow_constructor_payable: false }\nfoundry: { via_ir: true }\n");
  workspace.write(
      "Jar.cam",
      R"(entity Jar { routes { #[factory_only] constructor(n: u8) => [] } m: u8 { in constructor(n) => n } }
    test "refused" for Jar { msg { value: 1 } call constructor(1) expect throw _ call constructor(2) expect m == 2 })");
  for (const char* const engine : {"native", "forge", "lean"}) {
    EXPECT_EQ(result_titled(workspace.json({"test", "--engine", engine}), "refused")["status"],
              "passed")
        << engine;
  }
}

}  // namespace
}  // namespace cambrian::testing
