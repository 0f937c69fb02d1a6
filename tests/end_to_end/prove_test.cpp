#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/prove_lean.h"
#include "cli/prove_search.h"
#include "support/text.h"
#include "testing/marks.h"
#include "testing/random_program.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Marked : public ::testing::TestWithParam<fs::path> {};

TEST_P(Marked, TheoremsStandAsMarked) {
  const Workspace workspace;
  workspace.copy(GetParam());
  const Json report = workspace.json({"prove", GetParam().filename().string(), "--time", "300"});
  ASSERT_NE(report["exit"], 2) << report.dump(2);
  for (const Mark& mark : marks_in(read_file(GetParam()))) {
    if (!mark.is_theorem) continue;
    const Json result = result_titled(report, mark.title);
    const bool may_be_open = mark.status == "true";
    EXPECT_TRUE(may_be_open ? result["status"] == "proved" || result["status"] == "open"
                            : result["status"] == mark.status)
        << result.dump(2);
  }
}

std::vector<fs::path> programs_with_theorems() {
  std::vector<fs::path> files = files_in("tests/programs", ".cam");
  std::erase_if(files, [](const fs::path& file) {
    return std::ranges::none_of(marks_in(read_file(file)), &Mark::is_theorem);
  });
  return files;
}

INSTANTIATE_TEST_SUITE_P(, Marked, ::testing::ValuesIn(programs_with_theorems()),
                         [](const auto& entry) { return entry.param.stem().string(); });

constexpr std::string_view kJar = R"(
extern entity Oracle { view route price() -> u8; }
entity Jar {
    routes {
        tip(n: u8) => []
        never() where false : throw 1 => []
        pay(to: address) => [ ~> to ]
        ask(oracle: Address<Oracle>) => [ price() ~> oracle ]
    }
    m_coins: u8 { in tip(n) => m_coins + n }
}
)";

class Prove : public ::testing::Test {
 protected:
  Json prove(std::string_view theorems, std::vector<std::string> flags = {}) {
    workspace.write("Jar.cam", fmt::format("{}{}", kJar, theorems));
    flags.insert(flags.begin(), {"prove", "Jar.cam"});
    return workspace.json(flags);
  }

  static std::string true_property(std::string_view title) {
    return fmt::format("property \"{}\" (n: u8) for Jar {{ call tip(n) expect m_coins == n }}\n",
                       title);
  }

  /// `{0}` in the text stands for the theorem's name, and `{1}` for its statement.
  void write_proof(std::string_view title, std::string_view text) const {
    const std::string name = fmt::format("Jar.Spec.Properties.{}", title);
    const std::string claim = fmt::format("Model.Jar.Claims.Properties.{}", title);
    workspace.write(fmt::format("proofs/{}.lean", name),
                    "import Cambrian.Tactic\nimport Spec\nopen Cambrian\n" +
                        replace_all(replace_all(text, "{0}", name), "{1}", claim));
  }

  Workspace workspace;
};

TEST_F(Prove, OnlyAnHonestProofOfTheStatementCounts) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cheats{
      {"admitted", "theorem {0} : {1} := sorry", "`sorry`"},
      {"postulated", "axiom magic : False\ntheorem {0} : {1} := magic.elim", "magic"},
      {"compiled", "theorem {0} : {1} := by unfold {1}; native_decide", "native_decide"},
      {"different", "theorem {0} : True := trivial", "the statement"},
      {"stale", "theorem {0} : {1} := gone", "proofs/Jar.Spec.Properties.stale.lean:4:"},
      {"unchecked",
       "set_option debug.skipKernelTC true in\ntheorem {0} : {1} := by\n"
       "  run_tac (← Lean.Elab.Tactic.getMainGoal).assign (Lean.mkConst ``True.intro)",
       "type mismatch"}};
  std::string theorems = true_property("honest") + true_property("generated");
  write_proof("honest", "theorem {0} : {1} := by explore");
  for (const auto& [title, proof, complaint] : cheats) {
    theorems += true_property(title);
    write_proof(title, proof);
  }
  const Json report = prove(theorems, {"--strict"});
  EXPECT_EQ(report["exit"], 1);
  EXPECT_EQ(result_titled(report, "honest")["status"], "proved");
  EXPECT_EQ(result_titled(report, "generated")["status"], "proved");
  for (const auto& [title, proof, complaint] : cheats) {
    EXPECT_EQ(result_titled(report, title)["status"], "open") << title;
    EXPECT_THAT(result_titled(report, title).value("reason", ""), HasSubstr(complaint));
  }
}

TEST_F(Prove, AProofThatHangsStopsOnlyItself) {
  write_proof("slow", "theorem {0} : {1} := by sleep 600000; explore");
  const Json report = prove(true_property("slow") + true_property("quick"), {"--time", "5"});
  EXPECT_EQ(report["exit"], 0);
  EXPECT_THAT(result_titled(report, "slow").value("reason", ""),
              HasSubstr("did not finish in 5 s"));
  EXPECT_EQ(result_titled(report, "quick")["status"], "proved");
}

TEST_F(Prove, SaysWhatAProofAssumesAndWhyNoInstanceFails) {
  const Json report = prove(R"(
property "ranged" (n: u8) for Jar { call tip(n) expect m_coins < 200 fuzz { n in 0..100 } }
property "empty" (n: u64) for Jar { assume n > 5 && n < 3 call tip(1) expect m_coins == 9 }
test "pays" for Jar { call pay(0xb0b) expect m_coins == 0 }
property "asks" (at: address) for Jar { try call ask(at) expect reverted }
invariant "small" for Jar { action tip(n: u8) {} action never() {} check m_coins <= 9 }
invariant "idle" for Jar { action tip(n: u8) {} action never() {} check m_coins <= 255 }
property "relies" for Jar with { * } { assume invariant "small" call tip(1) expect m_coins <= 10 }
)");
  EXPECT_EQ(report["exit"], 1);
  const Json ranged = result_titled(report, "ranged");
  EXPECT_EQ(ranged["status"], "refuted");
  EXPECT_EQ(ranged["counterexample"]["inputs"]["n"], "200");
  EXPECT_THAT(ranged.value("reason", ""), HasSubstr("outside their ranges"));
  EXPECT_EQ(result_titled(report, "empty")["status"], "vacuous");
  EXPECT_EQ(result_titled(report, "small")["counterexample"]["steps"].size(), 1);
  const auto assumes = [&](std::string_view title) {
    return result_titled(report, title)["assumes"].get<std::vector<std::string>>();
  };
  EXPECT_THAT(assumes("pays"), ElementsAre(HasSubstr("transfer")));
  EXPECT_THAT(assumes("asks"), ElementsAre(HasSubstr("`Oracle`")));
  EXPECT_THAT(assumes("idle"), ElementsAre(HasSubstr("`never`")));
  EXPECT_THAT(assumes("relies"), ElementsAre(HasSubstr("\"small\", which is refuted")));
}

TEST_F(Prove, ChecksAgainOnlyWhatAChangeReaches) {
  const std::string other = "test \"other\" for Jar { call never() expect throw 1 }\n";
  ASSERT_EQ(prove(true_property("tips") + other)["exit"], 0);
  workspace.write("Jar.cam", "// Moved down.\n" +
                                 replace_all(workspace.read("Jar.cam"), "m_coins + n", "n / 2"));
  for (const bool is_repeat : {false, true}) {
    const Json report = workspace.json({"prove", "Jar.cam"});
    EXPECT_EQ(result_titled(report, "other")["unchanged"], true);
    const Json tips = result_titled(report, "tips");
    EXPECT_EQ(tips["unchanged"], is_repeat);
    EXPECT_EQ(tips["status"], "refuted");
    EXPECT_EQ(tips["counterexample"]["inputs"]["n"], "1");
  }
}

TEST_F(Prove, AnOpenGoalIsShownAndGetsASkeletonOnce) {
  workspace.copy(repository("examples/proofs"));
  fs::remove_all(workspace / "proofs");
  const fs::path file = "proofs/Poll.Spec.Properties.approvals_never_outnumber_ballots.lean";
  const std::vector<std::string> command{"prove", "--match", "outnumber", "--skeletons"};
  const Json open = workspace.json(command)["results"][0];
  EXPECT_EQ(open["status"], "open");
  EXPECT_GT(open["cases"], 1000);
  EXPECT_THAT(open.value("goal", ""), HasSubstr("m_scores"));
  const std::string edited = workspace.read(file) + "-- mine\n";
  workspace.write(file, edited);
  EXPECT_THAT(workspace.json(command)["results"][0].value("reason", ""), HasSubstr("uses `sorry`"));
  EXPECT_EQ(workspace.read(file), edited);
  workspace.write(file, read_file(repository("examples/proofs") / file));
  EXPECT_EQ(workspace.json(command)["results"][0]["status"], "proved");
}

TEST_F(Prove, AFailingInstanceRefutesWhatWasOpen) {
  const auto status_with = [&](std::string_view instance) {
    workspace.write("Lock.cam", R"(
pure fn mix(x: u64) -> u64 { ((x *% x) +% (x *% 0x9e3779b97f4a7c15)) ^ (x >> 17) }
entity Lock { routes { go(n: u64) => [] } m: u64 { in go(n) => mix(mix(mix(mix(n)))) } }
property "shut" (n: u64) for Lock { call go(n) expect m != 5245890034344996327
)" + std::string{instance} + "}");
    workspace.write("project.yaml", "sources: [Lock.cam]\nlean: { proof_helpers: false }");
    return workspace.json({"prove"})["results"][0]["status"];
  };
  EXPECT_EQ(status_with("fuzz { n in 0..9 }"), "open");
  EXPECT_EQ(status_with("test { n: 987654321987 }"), "refuted");
}

TEST_F(Prove, AMissingLeanIsNoVerdict) {
  workspace.write("Jar.cam", std::string{kJar} + true_property("tips"));
  const Json report = workspace.json({"prove", "Jar.cam"}, {{"PATH", "/nowhere"}});
  EXPECT_EQ(report["exit"], 2);
  EXPECT_FALSE(report.contains("results"));
}

// `cambrian prove` would refute these before it tried a proof, so this asks Lean for both.
TEST(RandomPrograms, HaveNoFalseStatementProved) {
  const Workspace workspace;
  const cli::LeanTool tool({}, lean::Prelude::proofs);
  search::Control control;
  std::size_t refuted = 0;
  for (const std::uint64_t seed : seeds(3)) {
    cli::Compilation c;
    compile_source(random_program(seed).source, c);
    std::vector<std::size_t> failing;
    std::vector<lean::Attempt> refutations;
    for (std::size_t i = 0; i < c.ir.theorems.size(); ++i) {
      cli::Proof proof{.theorem = i, .search = {.test = cli::test_of(c.ir.theorems[i])}};
      cli::search_theorem(c, proof, cli::Effort::quick, control);
      const ir::Verdict& verdict = proof.search.verdict();
      if (verdict.status != ir::Status::failed) continue;
      failing.push_back(i);
      refutations.push_back(
          lean::refutation(c.ir, i, verdict.counterexample.value_or(ir::Example{})));
    }
    if (failing.empty()) continue;
    const lean::Names names(c.ir);
    const lean::Development development(c.ir, c.sources, names, failing);
    const cli::Checker checker(tool, development, workspace / ".", 30, control.interrupted);
    checker.check(map_each(failing, [](std::size_t i) { return lean::Attempt{.theorem = i}; }),
                  [&](const lean::Attempt&, const cli::Audit& audit) {
                    EXPECT_FALSE(audit.counts) << "seed " << seed;
                  });
    checker.check(refutations, [&](const lean::Attempt&, const cli::Audit& audit) {
      EXPECT_TRUE(audit.counts) << "seed " << seed << ": " << audit.complaint;
      ++refuted;
    });
  }
  EXPECT_GT(refuted, 0);
}

}  // namespace
}  // namespace cambrian::testing
