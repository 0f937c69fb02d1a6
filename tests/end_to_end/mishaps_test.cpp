#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

// Slips on the command line, and things that go wrong during a run.
namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Json = nlohmann::json;

constexpr std::string_view kJar = R"(entity Jar {
    routes { tip(n: u8) where n <= 100 : throw 1 => [] }
    m_coins: u64 { in tip(n) => m_coins + n }
}
property "kept" (n: u8) for Jar { assume call tip(n) expect m_coins == n && n <= 100 }
)";
constexpr std::string_view kFailing =
    R"(invariant "poor" for Jar { action tip(n: u8) {} check m_coins < 5 })";

class Mishaps : public ::testing::Test {
 protected:
  void SetUp() override { workspace.write("Jar.cam", kJar); }
  void add(std::string_view text) const {
    workspace.write("Jar.cam", fmt::format("{}{}", kJar, text));
  }

  Workspace workspace;
};

TEST_F(Mishaps, ASlipIsRefusedAndOverwritesNothing) {
  for (const std::vector<std::string>& slip :
       {std::vector<std::string>{"test", "Jar.cam", "--coverage", "Jar.cam"},
        {"report", "Jar.cam", "-o", "Jar.cam"},
        {"test", "Jar.cam", "--replay", ""},
        {"test", "Jar.cam", "--time", "nan"},
        {"prove", "Jar.cam", "--time", "nan"}}) {
    EXPECT_EQ(workspace.cambrian(slip).status, 2) << join(slip);
  }
  EXPECT_EQ(workspace.read("Jar.cam"), kJar);
}

TEST_F(Mishaps, AFileThatIsReplacedKeepsItsLinkAndItsPermissions) {
  workspace.write("kept/lcov.info", "");
  fs::permissions(workspace / "kept/lcov.info", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("kept/lcov.info", workspace / "link.info");
  ASSERT_EQ(workspace.cambrian({"test", "Jar.cam", "--coverage", "link.info"}).status, 0);
  EXPECT_THAT(workspace.read("kept/lcov.info"), HasSubstr("end_of_record"));
  EXPECT_EQ(fs::status(workspace / "kept/lcov.info").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Mishaps, JunitKeepsItsVerdictsIfCoverageCannotBeWritten) {
  add(kFailing);
  const cli::Finished finished =
      workspace.cambrian({"test", "Jar.cam", "--format", "junit", "--coverage", "Jar.cam/x"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("<error "), HasSubstr("<failure ")));
}

TEST_F(Mishaps, ASourceIsReadOnlyOnce) {
  add(kFailing);
  const cli::Finished finished = workspace.run(
      {"sh", "-c", R"(cat Jar.cam | "$0" test /dev/stdin --no-regressions)", cambrian_binary()});
  EXPECT_EQ(finished.status, 1) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("call tip(5)"));
}

TEST_F(Mishaps, AMutantThatOnlyRejectsASavedFailureSurvives) {
  const std::string without =
      workspace.json({"mutate", "Jar.cam", "--seed", "1"})["mutants"].dump();
  workspace.write("Jar.failures", "cambrian failures, format 1\nfailure Jar \"kept\"\n n = 100\n");
  const Json report = workspace.json({"mutate", "Jar.cam", "--seed", "1"});
  EXPECT_EQ(report["exit"], 1);
  EXPECT_EQ(report["mutants"].dump(), without);
}

TEST_F(Mishaps, AStartingValueThatReadsALateLetDoesNotStopTheMutants) {
  add(R"(entity Peer { routes { rest() => [] } }
    property "late" (k: u8) for Jar with { m_coins: start } {
      deploy peer = Peer() let start = k / 2 call tip(0) expect m_coins == start })");
  EXPECT_FALSE(workspace.json({"mutate", "Jar.cam"})["mutants"].empty());
}

TEST_F(Mishaps, ADeniedWarningDoesNotStopTheMutants) {
  add("entity Idle { routes { rest() => [] } }");
  const Json report = workspace.json({"mutate", "Jar.cam", "--deny-warnings"});
  EXPECT_EQ(report["exit"], 1);
  EXPECT_FALSE(report["mutants"].empty());
}

TEST_F(Mishaps, ACrashOfLeanFailsAReportButLeavesItsPage) {
  workspace.write_script("bin/lean", "kill -SEGV $$");
  const cli::Finished finished =
      workspace.cambrian({"report", "Jar.cam"}, {{"PATH", (workspace / "bin").string()}});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.out, HasSubstr("mutants killed"));
  EXPECT_THAT(workspace.read("report.html"), HasSubstr("kept"));
}

TEST_F(Mishaps, ATimeLimitAlsoEndsASlowSmallDomain) {
  add(R"(property "slow" (n: u16) for Jar {
    call tip(0) expect (0..(500000 as u64)).fold(0 as u64, |a, i| a + i + n) > 0 })");
  const Json slow = result_titled(workspace.json({"test", "Jar.cam", "--time", "0.2"}), "slow");
  EXPECT_EQ(slow["status"], "passed");
  EXPECT_EQ(slow["exhausted"], false);
}

TEST_F(Mishaps, ATraceStopsBeforeItFillsTheMemory) {
  add(R"(invariant "wasteful" for Jar #[runs(1)] { action tip(n: u8) {}
    check (0..(400000 as u64)).map(|i| i + m_coins).collect().len() > 0 })");
  const Json trace = result_titled(workspace.json({"test", "Jar.cam"}), "wasteful");
  EXPECT_EQ(trace["status"], "passed");
  EXPECT_LT(trace["calls"], 25);
}

TEST_F(Mishaps, AnUnseenCharacterIsNamed) {
  add("\u00a0");
  EXPECT_THAT(workspace.cambrian({"check", "Jar.cam"}).err, HasSubstr("a no-break space"));
}

}  // namespace
}  // namespace cambrian::testing
