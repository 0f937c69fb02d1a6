#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

// Coverage, mutants and the report. The vacuity warnings are in tests/diagnostics/vacuity.cam.
namespace cambrian::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using Json = nlohmann::json;

constexpr std::string_view kJar = R"(entity Jar {
    routes {
        tip(n: u8) where n > 0 : throw 1 => []
        empty() => []
    }
    m_coins: HashMap<u8, u8> {
        in tip(n) =>
            if n > 100 {
                m_coins.insert(0, n)
            } else {
                m_coins.insert(1, n)
            }
        in empty() => m_coins.remove(1)
    }
}
test "small tips" for Jar {
    call tip(1)
    call tip(2)
    expect m_coins[1] == 2
}
)";

std::vector<std::string> records(const std::string& lcov, std::string_view kind) {
  std::vector<std::string> found;
  for (const std::string_view line : split(lcov, "\n")) {
    if (line.starts_with(kind)) found.emplace_back(line.substr(kind.size()));
  }
  return found;
}

TEST(Coverage, CountsLinesAndBranchesForGenhtml) {
  const Workspace workspace;
  workspace.write("Jar.cam", kJar);
  const cli::Finished finished = workspace.cambrian({"test", "Jar.cam", "--coverage", "jar.info"});
  EXPECT_THAT(finished.out, HasSubstr("1/2  50%       3/6  50%       2/4  50%  Jar.cam"));
  const std::string lcov = workspace.read("jar.info");
  EXPECT_THAT(records(lcov, "DA:"), ElementsAre("3,2", "4,0", "8,2", "9,0", "11,2", "13,0"));
  EXPECT_THAT(records(lcov, "BRDA:"), ElementsAre("3,0,0,2", "3,0,1,0", "8,1,0,0", "8,1,1,2"));
  EXPECT_THAT(records(lcov, "FNDA:"), ElementsAre("2,Jar.tip", "0,Jar.empty"));
  const cli::Finished html =
      workspace.run({"genhtml", "--branch-coverage", "jar.info", "-o", "html"});
  EXPECT_EQ(html.status, 0);
  EXPECT_EQ(html.err, "");
  EXPECT_THAT(html.out, AllOf(HasSubstr("(3 of 6 lines)"), HasSubstr("(2 of 4 branches)")));
}

TEST(Coverage, ChangesNoVerdict) {
  for (const std::filesystem::path& program : files_in("tests/programs", ".cam")) {
    const Workspace workspace;
    const auto verdicts = [&](std::vector<std::string> command) {
      append(command, std::vector<std::string>{program, "--no-fuzz", "--no-regressions"});
      return map_each(workspace.json(command)["results"], [](const Json& result) {
        return result.value("status", "") + result.value("reason", "");
      });
    };
    EXPECT_EQ(verdicts({"test", "--coverage", "out.info"}), verdicts({"test"})) << program;
  }
}

// The core is mutated, and the source is only shown. Here the two are held against each other.
TEST(Mutants, FareAsTheirSourceDiffsDo) {
  const Workspace workspace;
  const std::string source = read_file(repository("tests/strength/Shop.cam"));
  workspace.write("Shop.cam", source);
  const Json report = workspace.json({"mutate", "Shop.cam", "--seed", "1"});
  EXPECT_EQ(report["exit"], 1);
  const SourceFile file("", "", source);
  std::vector<std::string> changes;
  std::vector<std::string> statuses;
  for (const Json& mutant : report["mutants"]) {
    const std::string before = mutant["before"];
    const auto start =
        static_cast<std::size_t>(file.line(mutant["line"]).data() - file.text().data());
    ASSERT_EQ(source.substr(start, before.size()), before);
    workspace.write("Shop.cam",
                    std::string{source}.replace(start, before.size(), mutant.value("after", "")));
    const Json rerun = workspace.json({"test", "Shop.cam", "--seed", "1", "--no-regressions"});
    ASSERT_TRUE(rerun.contains("results")) << mutant << rerun;
    EXPECT_EQ(rerun["exit"] == 0 ? "survived" : "killed", mutant["status"]) << mutant;
    changes.push_back(mutant["change"]);
    statuses.push_back(mutant["status"]);
  }
  EXPECT_THAT(statuses, IsSupersetOf({"killed", "survived"}));
  EXPECT_THAT(
      changes,
      IsSupersetOf({"changed `+` to `-`", "changed `<=` to `<`", "changed `&` to `|`",
                    "changed `FEE` to `(FEE + 1)`", "changed `10` to `9`",
                    "changed `Door::Open` to `Door::Shut`", "emptied the text", "dropped the `!`",
                    "dropped the left side of `&&`", "dropped the guard", "dropped the `from`",
                    "dropped the send", "dropped the transfer", "dropped the `emit`",
                    "dropped the `call`", "dropped the transform of `m_stock`",
                    "swapped `count` and `m_price`"}));
}

Json mutant_that(const Json& report, std::string_view change, int line) {
  for (const Json& mutant : report["mutants"]) {
    if (mutant["change"] == change && mutant["line"] == line) return mutant;
  }
  throw std::runtime_error(fmt::format("no mutant {} on line {}", change, line));
}

TEST(Mutants, ASurvivorComesWithAnInputUnlessItIsEquivalent) {
  const Workspace workspace;
  workspace.write("Jar.cam", R"(entity Jar {
    routes {
        tip(n: u64) where n < 70_000 : throw 1 => []
    }
    m_most: u64 { in tip(n) => if n > m_most { n } else { m_most } }
}
test "one tip" for Jar { call tip(5) expect m_most == 5 }
)");
  const Json report = workspace.json({"mutate", "Jar.cam", "--seed", "1"});
  const Json difference = mutant_that(report, "changed `<` to `<=`", 3)["difference"];
  EXPECT_THAT(difference["calls"][0].get<std::string>(), HasSubstr("tip(70000)"));
  EXPECT_EQ(difference["original"], "reverts with throw(1)");
  EXPECT_EQ(difference["mutant"], "succeeds");
  const Json equivalent = mutant_that(report, "changed `>` to `>=`", 5);
  EXPECT_EQ(equivalent["status"], "survived");
  EXPECT_FALSE(equivalent.contains("difference"));
  EXPECT_THAT(workspace.cambrian({"mutate", "Jar.cam"}).out, HasSubstr("it may be equivalent"));
}

TEST(Mutants, AFailingSuiteGetsNoScore) {
  const Workspace workspace;
  workspace.write("Jar.cam", replace_all(kJar, "== 2", "== 3"));
  const Json report = workspace.json({"mutate", "Jar.cam"});
  EXPECT_EQ(report["exit"], 2);
  EXPECT_FALSE(report.contains("mutants"));
}

TEST(Mutants, NoneOfTheTokenOrTheVaultSurvives) {
  for (const char* const example : {"examples/token", "examples/vault"}) {
    const Workspace workspace;
    workspace.copy(repository(example));
    const Json report = workspace.json({"mutate", "--seed", "1"});
    EXPECT_EQ(report["exit"], 0) << workspace.cambrian({"mutate", "--seed", "1"}).out;
    EXPECT_GT(report["mutants"].size(), 40);
  }
}

TEST(Invariant, InWhichNoCallCompletedSaysSoOnItsLine) {
  const Workspace workspace;
  workspace.write("Jar.cam", R"(entity Jar {
    routes { tip(n: u8) where m_coins > 0 : throw 1 => [] drop() => [] }
    m_coins: u8 { in tip(n) => n }
}
invariant "stuck" for Jar { action tip(n: u8) {} check m_coins == 0 }
invariant "moving" for Jar { action tip(n: u8) {} action drop() {} check m_coins == 0 }
)");
  for (const char* const engine : {"native", "forge"}) {
    const std::string out =
        workspace.cambrian({"test", "Jar.cam", "--runs", "4", "--engine", engine}).out;
    EXPECT_THAT(out, ::testing::ContainsRegex("stuck  [^\n]*no call completed")) << engine;
    EXPECT_THAT(out, Not(::testing::ContainsRegex("moving  [^\n]*no call completed"))) << engine;
  }
}

}  // namespace
}  // namespace cambrian::testing
