#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

// What `cambrian test` finds in invariants, and what it says of them.
namespace cambrian::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

constexpr std::string_view kSource = R"(entity Bus {
    identity line: u8
    routes {
        board(n: u8) where n <= 9 : throw 1 => []
        honk() where m_taken > 200 : throw 2 => []
        follow(other: Address<Bus>) => []
    }
    m_taken: u8 { in board(n) => m_taken + n }
    m_ahead: Address<Bus> { in follow(other) => other }
}
invariant "seats" for Bus #[depth(20)] {
    senders { 0xc2, 0xc1 }
    track { let seats = m_taken + 12 }
    derived free(spare: u8) -> u8 { let all = seats + spare return all - m_taken }
    action board(n: u8) { advanceTime(60) }
    check free(9) >= 9
}
invariant "counts" for Bus #[depth(10)] #[runs(100)] {
    action board(n: u8) { bound n in 0..=19 skip if n == 0 assume n != 1 }
    action honk() {}
    check m_taken <= 90
}
invariant "convoy" for { a: Bus, b: Bus } {
    init a { line: 1 }
    init b { line: 2 }
    action a.follow(other: Address<Bus>) {}
    check a.m_ahead != b
}
)";

class Invariants : public ::testing::Test {
 protected:
  void SetUp() override { workspace.write("Bus.cam", kSource); }

  [[nodiscard]] Json result(const std::string& title, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"test", "Bus.cam", "--match", title, "--seed", "1"});
    return result_titled(workspace.json(more), title);
  }

  Workspace workspace;
};

TEST_F(Invariants, CountHowTheMovesOfEachActionEnd) {
  const Json found = result("counts");
  EXPECT_EQ(found["kind"], "invariant");
  EXPECT_EQ(found["cases"], 100);
  EXPECT_EQ(found["never_completed"], Json::array({"honk"}));
  const Json& board = found["actions"][0];
  for (const char* const ending : {"completed", "reverted", "skipped", "rejected"}) {
    EXPECT_GT(board[ending], 0) << ending;
  }
  const int calls = board.value("completed", 0) + board.value("reverted", 0) +
                    found["actions"][1].value("reverted", 0);
  EXPECT_EQ(found["calls"], calls);
  EXPECT_EQ(calls + board.value("skipped", 0), 100 * 10);
  for (const char* const format : {"human", "junit"}) {
    EXPECT_THAT(
        workspace.cambrian({"test", "Bus.cam", "--match", "counts", "--format", format}).out,
        HasSubstr("never completed: honk"));
  }
}

TEST_F(Invariants, AFailingTraceIsShrunkAndCanBePasted) {
  const Json seats = result("seats")["counterexample"];
  const std::string sender = "0x" + std::string(38, '0') + "c1";
  EXPECT_EQ(seats["steps"],
            Json::array({{{"action", "board"}, {"sender", sender}, {"args", {{"n", "4"}}}},
                         {{"action", "board"}, {"sender", sender}, {"args", {{"n", "9"}}}}}));
  const Json convoy = result("convoy")["counterexample"];
  EXPECT_EQ(convoy["steps"][0]["args"]["other"], "Bus.address(2)");
  workspace.write("Bus.cam", fmt::format("{}{}\n{}", kSource, seats.value("test", ""),
                                         convoy.value("test", "")));
  EXPECT_THAT(result("a counterexample to seats").value("reason", ""),
              HasSubstr("expected at least 9, actual 8"));
  EXPECT_THAT(result("a counterexample to convoy").value("reason", ""),
              HasSubstr("a.m_ahead != b"));
}

TEST_F(Invariants, AFailingTraceIsSavedAndFailsOnEveryEngine) {
  const Json found = workspace.json({"test", "Bus.cam", "--seed", "1"});
  EXPECT_THAT(workspace.read("Bus.failures"),
              HasSubstr("failure Bus \"convoy\"\n  step a.follow\n    other = Bus.address(2)\n"));
  for (const char* const engine : {"native", "forge", "lean"}) {
    const Json again = workspace.json({"test", "Bus.cam", "--runs", "1", "--engine", engine});
    for (const char* const title : {"seats", "convoy"}) {
      const Json replayed = result_titled(again, title);
      EXPECT_EQ(replayed.value("saved", false), true) << engine << replayed.dump(2);
      EXPECT_EQ(replayed["counterexample"]["steps"],
                result_titled(found, title)["counterexample"]["steps"]);
    }
  }
  const Json convoy = result_titled(found, "convoy");
  EXPECT_EQ(result("convoy", {"--replay", convoy["replay"]})["counterexample"],
            convoy["counterexample"]);
}

TEST(Hints, NameAssumeCallAndSafeArithmetic) {
  const Workspace workspace;
  workspace.write("Bus.cam", std::string{kSource.substr(0, kSource.find("invariant"))} + R"(
    property "reverts" (n: u8) for Bus { call board(n) }
    property "overflows" (a: u8, b: u8) for Bus { assume a + b <= 9 call board(a + b) }
    property "is wrong" (n: u8) for Bus { assume call board(n) expect m_taken == 0 })");
  const Json report = workspace.json({"test", "Bus.cam"});
  EXPECT_THAT(result_titled(report, "reverts").value("hint", ""), HasSubstr("`assume call`"));
  EXPECT_THAT(result_titled(report, "overflows").value("hint", ""), HasSubstr("a <= c - b"));
  EXPECT_FALSE(result_titled(report, "is wrong").contains("hint"));
}

TEST(PlantedBugs, AreAllFound) {
  const Workspace workspace;
  workspace.copy(repository("examples/bugs"));
  for (const auto& file : files_in("examples/bugs", ".cam")) {
    const Json report =
        workspace.json({"test", file.filename(), "--runs", "200000", "--seed", "1"});
    EXPECT_EQ(report["results"][0]["status"], "failed") << file;
    EXPECT_TRUE(report["results"][0]["counterexample"].contains("test")) << file;
  }
}

}  // namespace
}  // namespace cambrian::testing
