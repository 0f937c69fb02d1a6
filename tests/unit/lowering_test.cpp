#include <gtest/gtest.h>

#include "check/check.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "lower/lower.h"
#include "project/load.h"
#include "testing/oracle.h"
#include "testing/random_entities.h"
#include "testing/random_program.h"
#include "testing/workspace.h"

namespace cambrian {
namespace {

TEST(Lowering, MatchesTheGoldenCore) {
  const auto files = testing::files_in("tests/lowering", ".cam");
  ASSERT_FALSE(files.empty());
  for (std::filesystem::path file : files) {
    cli::Compilation c;
    testing::compile_source(read_file(file), c);
    const std::string core = ir::print(c.ir);
    EXPECT_EQ(core, testing::golden(file.replace_extension(".core"), core));
  }
}

TEST(Lowering, StoresInPlaceDoWhatWholeValuesDo) {
  using namespace testing::generator;
  const testing::Workspace workspace;
  std::size_t compared = 0;
  for (const std::uint64_t seed : testing::seeds(200)) {
    Draft draft(seed, 0);
    add_entities(draft);
    const Script script = random_script(draft, 3);
    workspace.write("probe.cam", probe_source(draft, script));
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, workspace.read("probe.cam")));
    cli::Compilation c;
    c.project = project::find_project({workspace / "probe.cam"}, c.sources, c.diagnostics);
    const checked::Program checked = check::check(
        project::load_program(c.project, c.sources, c.diagnostics), c.sources, {}, c.diagnostics);
    ASSERT_FALSE(c.diagnostics.has_errors());
    const auto transcript = [&](lower::Storing storing) {
      c.ir = lower::lower(checked, storing);
      return consult(draft, script, c);
    };
    const Transcript plain = transcript(lower::Storing::by_value);
    const Transcript usual = transcript(lower::Storing::in_place);
    for (std::size_t i = 0; i < script.lines.size(); ++i) {
      ASSERT_EQ(usual.answers[i].value, plain.answers[i].value) << script.lines[i].text;
      ASSERT_EQ(usual.answers[i].failure, plain.answers[i].failure) << script.lines[i].text;
      if (!plain.answers[i].value.empty()) ++compared;
    }
    ASSERT_EQ(usual, plain);
  }
  EXPECT_GT(compared, 2000);
}

TEST(Verifier, RefusesABrokenCore) {
  const auto verify_after = [](const std::function<void(ir::Module&, ir::Test&)>& damage) {
    cli::Compilation c;
    testing::compile_source(read_file(testing::repository("tests/lowering/cases.cam")), c);
    damage(c.ir, c.ir.tests[1]);
    ir::verify(c.ir);
  };
  EXPECT_NO_THROW(verify_after([](ir::Module&, ir::Test&) {}));
  EXPECT_THROW(
      verify_after([](ir::Module&, ir::Test& test) { test.steps.erase(test.steps.begin()); }),
      std::logic_error);
  EXPECT_THROW(verify_after([](ir::Module& ir, ir::Test& test) {
                 test.steps.push_back({.node = ir::Expect{ir.literal(ir::kU64, 1)}});
               }),
               std::logic_error);
}

}  // namespace
}  // namespace cambrian
