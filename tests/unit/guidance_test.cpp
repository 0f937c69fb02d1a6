#include "property.h"

namespace cambrian::search {
namespace {

/// Guidance finds the failure in the default number of runs, where as many blind ones do not.
void expect_only_guidance_finds(std::string_view text) {
  SCOPED_TRACE(text);
  const Property property(text);
  Plan plan = kPlan;
  for (plan.runs = 256; plan.seed <= 5; ++plan.seed) {
    plan.is_guided = true;
    EXPECT_EQ(property.run(plan, 0).verdict.status, ir::Status::failed) << "seed " << plan.seed;
    plan.is_guided = false;
    EXPECT_EQ(property.run(plan, 0).verdict.status, ir::Status::passed) << "seed " << plan.seed;
  }
}

TEST(Guidance, InvertsAndSolves) {
  for (const std::string_view condition : {
           "(a as U256) * 3 + 7 == 41_000_000_000_002",
           "((a ^ 0x5555_1234_9876) >> 9) + 5 == 77_001_002_003",
           "a / 1_000_003 > 5_000_000_001 && a / 1_000_003 < 5_000_000_004",
           "a *% 0x9e37_79b9_7f4a_7c15 == 0x1234_5678_9abc_def1",
           "(a as U256) + b == 900000000017 && 3 * (a as U256) == 2 * (b as U256) + 50000000011",
           "(c as i128) * 7 - 4 == -700_000_000_025",
           "hashOf(a, 9) % (1 << 60) == b",
       }) {
    expect_only_guidance_finds(fmt::format(
        R"(property "p" (a: u64, b: u64, c: i64) for Box {{ call put(0, 0) expect !({}) }})",
        condition));
  }
}

TEST(Guidance, FollowsWordsThroughStateAndStructures) {
  expect_only_guidance_finds(R"(record Order { size: u32, price: u32 }
    property "p" (orders: Vec<Order>) for Box {
      assume orders.len() == 3
      call put(1, orders[2].size)
      expect m_items[1] / 3 != 400_000_001 || orders[0].price != m_items[1] - 77 })");
}

TEST(Guidance, SatisfiesAssumptionsThatBlindDrawsDoNot) {
  const Property property(R"(property "p" (a: u64, b: u64) for Box {
    assume a % 1_000_000_007 == 12_345_678 && (b ^ a) / 1000 == 987_654_321 call put(0, 0) })");
  Plan plan = kPlan;
  plan.runs = 100;
  EXPECT_EQ(property.run(plan).verdict.status, ir::Status::passed);
  plan.is_guided = false;
  EXPECT_EQ(property.run(plan).verdict.status, ir::Status::gave_up);
}

constexpr std::string_view kLock = R"(
entity Lock {
  routes { turn(n: u64) => [] reset() => [] }
  m_last: U256 { in turn(n) => n }
  m_stage: u8 {
    in turn(n) => if (n as U256) * 3 == m_last * 6 + 300_000_003 { m_stage + 1 } else { 0 }
    in reset() => 0
  }
}
)";

TEST(Guidance, GivesTheSameResultOnAnyNumberOfThreads) {
  for (const std::string_view check : {"m_stage < 5", "m_stage < 200"}) {
    const Property property(fmt::format(
        R"({} invariant "i" for Lock {{ action turn(n: u64) {{}} action reset() {{}} check {} }})",
        kLock, check));
    const auto result = [&](unsigned jobs) {
      Plan plan = kPlan;
      plan.runs = 4000;
      plan.jobs = jobs;
      const Finding found = property.run(plan, 0);
      EXPECT_EQ(found.verdict.status == ir::Status::failed, check == "m_stage < 5");
      return std::tuple{found.verdict.cases, found.verdict.calls, found.verdict.moves[0].completed,
                        property.inputs(found)};
    };
    EXPECT_EQ(result(1), result(5));
  }
}

TEST(Guidance, LeavesTheNumberOfAnInstanceAlone) {
  for (const std::string_view condition : {"who != Box.address()", "n != hashOf(Box.address())",
                                           "n != hashOf(\"box\", Box.address(), who)"}) {
    const Property property(fmt::format(
        R"(property "p" (who: address, n: U256) for Box {{ call put(0, 0) expect {} }})",
        condition));
    EXPECT_EQ(property.run().verdict.status, ir::Status::passed) << condition;
  }
}

TEST(Guidance, SpellsAnInstanceThatAnActionWasGiven) {
  expect_minimum(R"(entity Node {
      identity id: u8
      routes { link(to: address) => [] }
      m_next: address { in link(to) => to }
    }
    invariant "i" for Node { init { id: 4 } action link(to: address) {} check m_next != Node.address(4) })",
                 "link(to=Node.address(4))");
}

}  // namespace
}  // namespace cambrian::search
