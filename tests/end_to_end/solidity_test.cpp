#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/surface.h"

namespace cambrian::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Solidity that no generator wrote uses the contracts as the language promises that it can, and
// sets them beside OpenZeppelin's.
TEST(Solidity, TheContractsMeetOtherCode) {
  const Workspace project;
  build_surface(project);
  for (const char* const name : {"Surface.t.sol", "OpenZeppelin.t.sol"})
    project.write(fmt::format("build/test/{}", name), project.read(name));
  const cli::Finished forge = project.run({"forge", "test", "--offline"}, "build");
  EXPECT_EQ(forge.status, 0) << forge.out << forge.err;
  EXPECT_THAT(forge.out + forge.err, Not(HasSubstr("Warning")));
  EXPECT_THAT(forge.out, HasSubstr("15 tests passed, 0 failed"));
  EXPECT_THAT(project.read("build/src/ImportingTill.sol"),
              HasSubstr("import {IERC20} from \"@openzeppelin/contracts/token/ERC20/IERC20.sol\""));
}

TEST(Solidity, TenTokensKeepTheFactoryWithinTheSizeLimit) {
  constexpr int kSizeLimit = 24'576;
  const std::string source = read_file(repository("tests/surface/Token.cam"));
  const std::size_t entity = source.find("entity Token");
  std::string program = source.substr(0, entity);
  for (int i = 0; i < 10; ++i)
    program += replace_all(source.substr(entity), "entity Token", fmt::format("entity Token{}", i));
  const Workspace project;
  project.write("Tokens.cam", program);
  ASSERT_EQ(project.cambrian({"build", "Tokens.cam"}).status, 0);
  const cli::Finished forge =
      project.run({"forge", "build", "--offline", "--sizes", "--json"}, "build");
  ASSERT_EQ(forge.status, 0) << forge.out << forge.err;
  const nlohmann::json sizes = nlohmann::json::parse(forge.out);
  EXPECT_GT(10 * sizes["Token0"].value("init_size", 0), kSizeLimit);
  EXPECT_LT(sizes["CambrianFactory"].value("runtime_size", kSizeLimit), kSizeLimit / 2);
}

TEST(Foundry, AUsersProjectHasAFunctionForEachCheckAndLogsTheTrace) {
  const Workspace project;
  project.write("Jar.cam", R"(entity Jar {
    routes { tip(n: u8) where n != 2 : throw 1 => [] }
    m_coins: u32 { in tip(n) => m_coins + n }
  }
  invariant "few coins" for Jar #[runs(4)] #[tag("J-1")] {
    action tip(n: u8) { bound n in 1..=2 }
    check m_coins < 1000
    check m_coins < 3
  })");
  project.write("project.yaml", "target: evm\nsources: [Jar.cam]\nfuzz: { shrink: false }\n");
  ASSERT_EQ(project.cambrian({"build"}).status, 0);
  const cli::Finished forge = project.run({"forge", "test", "--offline", "-vv"}, "build");
  EXPECT_THAT(forge.out + forge.err, Not(HasSubstr("Warning")));
  EXPECT_THAT(forge.out, HasSubstr("test/Invariant_Jar_few_coins_J_1.t.sol"));
  EXPECT_THAT(forge.out, HasSubstr("[PASS] invariant_few_coins_0_J_1() (runs: 4, calls: 200"));
  EXPECT_THAT(forge.out, HasSubstr("FAIL: Jar.cam:8: m_coins < 3: expected less than 3, actual 3"));
  EXPECT_THAT(forge.out, HasSubstr("action 0: tip\n    n = 1\n    completed"));
}

TEST(Foundry, RunningOutOfGasDeepDownIsNoRevert) {
  const Workspace project;
  project.write("Well.cam", R"(entity Well {
    routes { dive(n: u8) => [ if n > 0 => [ dive(n - 1) ~> sys::address ] ] }
    m_mud: Vec<U256> { in dive(n) => if n == 0 { (1..100000).collect() } else { m_mud } }
  }
  test "shallow" for Well { call dive(0) expect throw _ }
  test "deep" for Well { call dive(60) expect throw _ })");
  const nlohmann::json report = project.json({"test", "Well.cam", "--engine", "forge"});
  for (const char* const title : {"shallow", "deep"})
    EXPECT_THAT(result_titled(report, title).dump(), HasSubstr("the case is exhausted"));
}

TEST(Foundry, ItsOwnRunCountsMovesAndNeedsNoImportedFile) {
  const Workspace project;
  project.write("Jar.cam",
                R"(@solidity_import("absent/Coin.sol") extern entity Coin { route take(); }
  entity Jar {
    routes {
      pay(coin: Address<Coin>) => [ take() ~> coin ]
      dive(n: u8) => [ if n > 0 => [ dive(n - 1) ~> sys::address ] ]
    }
    m_calls: U256 { in dive(_) => m_calls + 1 }
  }
  test "at the limit" for Jar { call dive(63) expect m_calls == 64 }
  test "beyond it" for Jar { call dive(64) expect throw _ }
  invariant "refused" for Jar #[runs(3)] #[depth(5)] {
    action pay(coin: Address<Coin>) {}
    check m_calls == 0
  }
  invariant "idle" for Jar #[runs(3)] #[depth(5)] {
    action dive(n: u8) { skip if m_calls == 0 }
    check m_calls == 0
  })");
  const nlohmann::json report = project.json({"test", "Jar.cam", "--engine", "forge"});
  EXPECT_EQ(result_titled(report, "at the limit")["status"], "passed");
  EXPECT_THAT(result_titled(report, "beyond it").dump(), HasSubstr("the case is exhausted"));
  EXPECT_EQ(result_titled(report, "refused")["status"], "passed");
  EXPECT_EQ(result_titled(report, "refused")["actions"][0]["reverted"], 15);
  EXPECT_EQ(result_titled(report, "idle")["status"], "gave_up");
  EXPECT_EQ(result_titled(report, "idle")["actions"][0]["skipped"], 15);
}

}  // namespace
}  // namespace cambrian::testing
