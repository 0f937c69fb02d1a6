#include <gmock/gmock.h>

#include <cstdlib>

#include "search/random_chooser.h"
#include "search/replay_token.h"
#include "search/tester.h"
#include "support/text.h"
#include "testing/workspace.h"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// These replace the standard ones in this test program, to count allocations.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* const memory = std::malloc(size)) return memory;
  throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace cambrian::search {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kSubject = R"(
entity Box {
  routes { put(k: u8, v: u32) where k != 200 : throw 1 => [] }
  m_items: HashMap<u8, u32> { in put(k, v) => m_items.insert(k, v) }
}
)";
constexpr Plan kPlan{.seed = 1, .runs = 2000, .max_size = 100, .max_local_rejects = 1024};

/// One property of `Box`, ready to run.
struct Property {
  explicit Property(std::string_view text) {
    testing::compile_source(fmt::format("{}{}", kSubject, text), compiled);
  }

  [[nodiscard]] const ir::Test& test() const { return compiled.ir.tests[0]; }

  [[nodiscard]] Finding run(const Plan& plan = kPlan, std::uint64_t budget = 100'000) const {
    Control control;
    return Tester(compiled.ir, test(), control).run(plan, budget);
  }

  [[nodiscard]] std::string inputs(const Finding& found) const {
    const auto named =
        ir::named_inputs(compiled.ir, test(), found.verdict.counterexample.value_or(ir::Inputs{}));
    return join(
        map_each(named,
                 [](const auto& input) { return fmt::format("{}={}", input.first, input.second); }),
        " ");
  }

  cli::Compilation compiled;
};

void expect_minimum(std::string_view text, std::string_view minimum) {
  const Property property(text);
  for (Plan plan = kPlan; plan.seed <= 20; ++plan.seed) {
    EXPECT_EQ(property.inputs(property.run(plan)), minimum) << "seed " << plan.seed;
  }
}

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
  expect_minimum(R"(property "p" (a: address) for Box { call put(0, 0) expect a < 5 })",
                 "a=0x0000000000000000000000000000000000000012");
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
  const Finding overflow = tester.run_case({{.word = 4'000'000'000}}, 100'000);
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

TEST(Drawing, FindsConstantsLimitsAndEqualValuesEarly) {
  for (const std::string_view condition :
       {"a != 987654321987", "a != U256::MAX - 1", "a < 9 || a != b", "x == 0 || x != y"}) {
    const Property property(fmt::format(
        R"(property "p" (a: U256, b: U256, x: address, y: address) for Box {{ call put(0, 0) expect {} }})",
        condition));
    for (Plan plan{.seed = 1, .runs = 256}; plan.seed <= 20; ++plan.seed) {
      EXPECT_EQ(property.run(plan, 0).verdict.status, ir::Status::failed)
          << condition << ", seed " << plan.seed;
    }
  }
}

TEST(Drawing, MapsGrowToTheLargestSizeAndNoFurther) {
  const Property property(
      R"(property "p" (m: HashMap<U256, u8>) for Box { call put(0, 0) expect m.len() < 40 })");
  EXPECT_EQ(property.run({.seed = 1, .runs = 20'000, .max_size = 39}, 0).verdict.status,
            ir::Status::passed);
  const Finding found = property.run({.seed = 1, .runs = 20'000, .max_size = 40}, 0);
  EXPECT_EQ(found.verdict.status, ir::Status::failed);
  EXPECT_GT(found.verdict.cases, 40);
}

TEST(Drawing, ASmallDomainIsEnumerated) {
  const Property property(
      R"(property "p" (a: u8, b: u8, on: bool) for Box { assume a != 3 call put(a, b) fuzz { a in 0..10, b in 0..=a } })");
  const Finding found = property.run();
  EXPECT_TRUE(found.covers_domain);
  EXPECT_EQ(found.verdict.cases, 2 * (55 - 4));
  EXPECT_EQ(found.verdict.rejected, 2 * 4);
  EXPECT_FALSE(property.run({.seed = 1, .runs = 50, .max_local_rejects = 99}).covers_domain);
}

TEST(Drawing, GivingUpNamesTheAssumeThatRejectedMost) {
  const Property property(
      "property \"p\" (a: U256) for Box {\n assume a != 0\n assume a + 0 < a\n call put(0, 0) }");
  const Finding found = property.run();
  EXPECT_EQ(found.verdict.status, ir::Status::gave_up);
  EXPECT_EQ(found.verdict.rejected, 1025);
  EXPECT_EQ(property.compiled.sources.text(found.verdict.where.value_or(Span{})),
            "assume a + 0 < a");
}

TEST(Engine, AllocatesNothingForACaseOnceItIsWarm) {
  const Property property(R"(property "p" (k: u8, v: u32) for Box with { m_items: * } {
    let before = m_items
    call put(200, v) expect throw 1
    call put(k % 100, v) expect m_items.len() >= before.len() })");
  const engine::Program program = engine::compile(property.compiled.ir, property.test());
  const Dictionary dictionary(property.compiled.ir, property.test());
  engine::Machine machine(program);
  Builder<RandomChooser> builder(property.compiled.ir, property.test(),
                                 RandomChooser(dictionary, 1, 20));
  const auto allocations_in = [&](std::uint64_t first, std::uint64_t end) {
    const std::size_t before = allocations;
    for (std::uint64_t index = first; index < end; ++index) {
      builder.chooser().start_case(index);
      builder.chooser().start_attempt();
      if (builder.run(machine) != engine::Outcome::passed) ADD_FAILURE();
    }
    return allocations - before;
  };
  EXPECT_GT(allocations_in(0, 10'000), 0);
  EXPECT_EQ(allocations_in(10'000, 100'000), 0);
}

TEST(Engine, AnEndlessCaseIsExhaustedAndSatisfiesNoThrow) {
  std::string text = "pure fn f0(n: u8) -> u8 { n }\n";
  for (int i = 1; i <= 50; ++i)
    text += fmt::format("pure fn f{0}(n: u8) -> u8 {{ f{1}(n) | f{1}(n) }}\n", i, i - 1);
  const Property property(text + R"(entity Slow { routes { pure go() -> u8 => [ return(f50(1)) ] } }
    test "t" for Slow { call go() expect throw _ })");
  const Finding found = property.run();
  EXPECT_EQ(found.verdict.status, ir::Status::error);
  EXPECT_THAT(found.verdict.reason, HasSubstr("exhausted"));
}

TEST(Values, SurviveTextAndReplayTokens) {
  const Property property(R"(enum E { A, B }
    property "p" (a: i128, b: bool, c: address, d: E, m: HashMap<i8, HashMap<E, U256>>) for Box { call put(0, 0) })");
  const ir::Module& ir = property.compiled.ir;
  const engine::Program program = engine::compile(ir, property.test());
  const Dictionary dictionary(ir, property.test());
  engine::Machine machine(program);
  Builder<RandomChooser> builder(ir, property.test(), RandomChooser(dictionary, 1, 5));
  for (std::uint64_t index = 0; index < 500; ++index) {
    builder.chooser().start_case(index);
    builder.chooser().start_attempt();
    builder.run(machine);
    const ir::Inputs inputs = decode(ir, property.test(), builder.choices());
    ASSERT_EQ(read_replay_token(ir, property.test(), replay_token(ir, property.test(), inputs)),
              inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const ir::TypeId type = ir[property.test().inputs[i].local].type;
      ASSERT_EQ(ir::parse_value(ir, type, ir::format_value(ir, type, inputs[i])), inputs[i]);
    }
  }
}

}  // namespace
}  // namespace cambrian::search
