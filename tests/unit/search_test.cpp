#include <cstdlib>

#include "property.h"
#include "search/replay_token.h"
#include "search/runner.h"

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
  const Subject subject(property.compiled.ir, property.test());
  const Plan plan{.max_size = 20};
  Runner runner(subject, plan);
  const auto allocations_in = [&](std::uint64_t first, std::uint64_t end) {
    const std::size_t before = allocations;
    for (std::uint64_t index = first; index < end; ++index) {
      runner.chooser.set_state({Dice(1, index), index});
      if (runner.run(Runner::Recording::none) != Outcome::passed) ADD_FAILURE();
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

TEST(Engine, WritesAKeyOrPushesInConstantTime) {
  // Copying either collection in each round would exhaust the case.
  const Property property(R"(pure fn filled(n: U256) -> HashMap<U256, U256> {
      (0..n).fold({}, |map, i| map.insert(i, i))
    }
    entity Log {
      routes { add(n: U256) => [] fill(n: U256) => [ for i in 0..n => [ call add(i) ] ] }
      m_all: Vec<U256> { in add(n) => m_all.push(n) }
      m_at: HashMap<U256, U256> { in add(n) => m_at.insert(n, m_all.len()) }
    }
    test "t" for Log {
      call fill(200_000)
      expect m_at[199_999] == 199_999 && m_all.len() == filled(200_000).len()
    })");
  EXPECT_EQ(property.run().verdict.status, ir::Status::passed);
}

TEST(Engine, ALocalKeepsATimeThatWasStoredAndHasSinceChanged) {
  const Property property(
      R"(entity Clock { routes { stamp() => [] } m_at: U256 { in stamp() => sys::now } }
    test "t" for Clock { call stamp() let at = m_at sys { now: 9 } expect at == 1 && m_at == 1 })");
  EXPECT_EQ(property.run().verdict.status, ir::Status::passed);
}

TEST(Values, SurviveTextAndReplayTokens) {
  const Property property(R"(enum E { A, B } enum Tree { Leaf, Fork(Vec<Tree>), Named(String) }
    record R { flag: Option<bool>, pair: (bytes4, bytes) }
    property "p" (a: i128, c: address, m: HashMap<i8, HashMap<E, U256>>, t: Tree, r: Vec<R>,
                  names: HashMap<String, u8>) for Box { call put(0, 0) })");
  const ir::Module& ir = property.compiled.ir;
  const Subject subject(ir, property.test());
  const Plan plan{.max_size = 5};
  Runner runner(subject, plan);
  for (std::uint64_t index = 0; index < 500; ++index) {
    runner.chooser.set_state({Dice(1, index), index});
    runner.run(Runner::Recording::all);
    const ir::Example example = to_example(runner.record);
    ASSERT_EQ(read_replay_token(ir, property.test(), replay_token(ir, property.test(), example)),
              example);
    for (const ir::Value& name : example.inputs.back().keys)
      ASSERT_FALSE(find_invalid_utf8(name.bytes));
    for (std::size_t i = 0; i < example.inputs.size(); ++i) {
      const ir::TypeId type = ir[property.test().inputs[i].local].type;
      ASSERT_EQ(ir::parse_value(ir, type, ir::format_value(ir, type, example.inputs[i])),
                example.inputs[i]);
    }
  }
}

}  // namespace
}  // namespace cambrian::search
