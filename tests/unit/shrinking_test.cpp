#include "property.h"
#include "support/hash.h"

namespace cambrian::search {
namespace {

using ::testing::HasSubstr;

TEST(Shrinking, TradesAnEarlierInputForALaterOne) {
  expect_minimum(
      R"(property "p" (a: u32, b: u32) for Box { call put(0, 0) expect (a as u64) + b < 100_000 })",
      "a=0 b=100000");
  expect_minimum(R"(property "p" (a: u32, b: u32) for Box { call put(0, a * b) })",
                 "a=2 b=2147483648");
}

TEST(Shrinking, MovesEqualAndNeighbouringInputsTogether) {
  expect_minimum(
      R"(property "p" (a: u64, b: u64) for Box { call put(0, 0) expect a < 5000 || a != b })",
      "a=5000 b=5000");
  expect_minimum(
      R"(property "p" (a: u64, b: u64) for Box { assume b < a call put(0, 0) expect a < 5000 || a - b != 1 })",
      "a=5000 b=4999");
}

TEST(Shrinking, StaysInsideAssumptionsAndRanges) {
  expect_minimum(
      R"(property "p" (a: u64) for Box { assume a % 7 == 3 call put(0, 0) expect a < 100_000 })",
      "a=100005");
  expect_minimum(
      R"(property "p" (a: i64) for Box { call put(0, 0) expect a > -5000 fuzz { a in -90_000..-1000 } })",
      "a=-5000");
  expect_minimum(R"(property "p" (a: address) for Box { call put(0, 0) expect a < 5 })", "a=0x12");
}

TEST(Shrinking, PrefersThePositiveOfTwoSigns) {
  expect_minimum(
      R"(property "p" (a: i32) for Box { call put(0, 0) expect (a as i64) * a < 25_000_000 })",
      "a=5000");
}

TEST(Shrinking, DropsAndLowersMapEntries) {
  expect_minimum(
      R"(property "p" (k: u8) for Box with { m_items: * } { call put(0, 0) expect m_items[k] < 1000 })",
      "k=1 m_items={ 1 => 1000 }");
  expect_minimum(
      R"(property "p" for Box with { m_items: * } { let n = m_items.len() call put(0, 0) expect n < 3 })",
      "m_items={ 0 => 0, 1 => 0, 2 => 0 }");
}

TEST(Shrinking, KeepsTheReasonOfTheFailure) {
  const Property property(R"(property "p" (n: u32) for Box { call put(0, 1000 / n * 0 + n * 4) })");
  Control control;
  Tester tester(property.compiled.ir, property.test(), control);
  const Finding overflow = tester.run_case({.inputs = {{.word = 4'000'000'000}}}, 100'000);
  EXPECT_EQ(property.inputs(overflow), "n=1073741824");
  EXPECT_THAT(overflow.verdict.reason, HasSubstr("Panic(0x11)"));
}

TEST(Shrinking, StopsAtItsBudget) {
  const Property property(
      R"(property "p" (n: U256) for Box { call put(0, 0) expect n < 1_000_000_007 })");
  EXPECT_EQ(property.run(kPlan, 10).shrink_steps, 10);
  EXPECT_EQ(property.run(kPlan, 0).shrink_steps, 0);
  EXPECT_NE(property.inputs(property.run(kPlan, 0)), "n=1000000007");
  EXPECT_EQ(property.inputs(property.run()), "n=1000000007");
}

TEST(Shrinking, MovesLinkedWordsTogether) {
  expect_minimum(R"(property "p" (a: u32, b: u32) for Box {
    call put(0, 0) expect a <= 1000 || 3 * (a as u64) != 2 * (b as u64) + 7 })",
                 "a=1001 b=1498");
  expect_minimum(
      R"(property "p" (a: u64, b: U256) for Box { call put(0, 0) expect a < 7 || b != hashOf(a) % 1000 + a })",
      "a=7 b=" + (divide(keccak256(Word{7}.big_endian()), 1000).remainder + 7).decimal());
}

TEST(Shrinking, JoinsSortsAndMergesSequences) {
  expect_minimum(R"(property "p" (xs: Vec<u8>) for Box {
    call put(0, 0) expect xs.iter().fold(0 as U256, |sum, x| sum + x) < 500 })",
                 "xs=array(245, 255)");
  expect_minimum(R"(property "p" (xs: Vec<Vec<i8>>) for Box {
    call put(0, 0) expect xs.iter().fold(0, |n, inner| n + inner.len()) < 3 })",
                 "xs=array(array(0, 0, 0))");
  expect_minimum(R"(property "p" (xs: Vec<u16>) for Box {
    call put(0, 0) expect xs.len() < 4 || !(1..xs.len()).all(|i| xs[i - 1] < xs[i]) })",
                 "xs=array(0, 1, 2, 3)");
  expect_minimum(
      R"(property "p" (s: bytes) for Box { call put(0, 0) expect s.len() < 2 || s[s.len() - 1] != 122 })",
      R"(s=b"\x00z")");
}

TEST(Shrinking, ChoosesTheFirstVariantThatFails) {
  expect_minimum(R"(enum Load { One(u8), Two(u16, u16), Many(Vec<u8>) }
    property "p" (load: Load) for Box { call put(0, 0) expect (match load {
      Load::One(_) => 0 as U256, Load::Two(a, b) => (a as U256) + b, Load::Many(all) => all.len() * 100 }) <= 300 })",
                 "load=Load::Two(0, 301)");
}

constexpr std::string_view kBank = R"(
entity Bank {
  routes {
    deposit(n: u64) => []
    withdraw(n: u64) where n <= m_held[msg::sender] : throw 1 => []
    open() => []
    close(id: u8) where id < m_opened : throw 2 => []
  }
  m_held: HashMap<address, u64> {
    in deposit(n) => m_held.update(msg::sender, m_held[msg::sender] + n)
    in withdraw(n) => m_held.update(msg::sender, m_held[msg::sender] - n)
  }
  m_out: U256 { in withdraw(n) => m_out + n }
  m_opened: u8 { in open() => m_opened + 1 }
  m_closed: HashMap<u8, bool> { in close(id) => m_closed.insert(id, true) }
}
)";

TEST(Shrinking, MergesMovesAndLowersTheirSenders) {
  expect_minimum(std::string{kBank} + R"(invariant "i" for Bank { senders { 0xa3, 0xa1, 0xa2 }
    action deposit(n: u64) {} action withdraw(n: u64) {} check m_out < 1_000_000 })",
                 "deposit(n=1000000 msg::sender=0xa1) withdraw(n=1000000 msg::sender=0xa1)");
}

TEST(Shrinking, RenumbersAndReordersMoves) {
  expect_minimum(std::string{kBank} + R"(invariant "i" for Bank {
    action open() {} action close(id: u8) {} action deposit(n: u64) {} check m_closed.len() < 2 })",
                 "open() open() close(id=0) close(id=1)");
}

}  // namespace
}  // namespace cambrian::search
