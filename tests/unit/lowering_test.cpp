#include <gtest/gtest.h>

#include "ir/print.h"
#include "ir/verify.h"
#include "search/tester.h"
#include "testing/program_generator.h"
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

TEST(Lowering, StoresLeaveWhatValueSemanticsGives) {
  std::size_t compared = 0;
  for (std::uint64_t seed = 1; seed <= testing::scaled(150); ++seed) {
    const std::string source = testing::random_map_program(seed);
    cli::Compilation c;
    ASSERT_NO_THROW(testing::compile_source(source, c)) << source;
    const ir::Test& test = c.ir.tests[0];
    search::Control control;
    search::Tester tester(c.ir, test, control);
    for (std::uint64_t round = 0; round < 20; ++round) {
      const search::Finding found =
          tester.run({.seed = round, .runs = 60, .max_size = 6, .max_local_rejects = 1}, 0);
      compared += found.verdict.cases;
      // A `let` that panics fails the case before there is anything to compare.
      if (!found.failed_step || test.steps[*found.failed_step].as<ir::Bind>() != nullptr) continue;
      FAIL() << "seed " << seed << ", line " << c.sources.line(test.steps[*found.failed_step].span)
             << ": " << found.verdict.reason << "\n"
             << source;
    }
  }
  EXPECT_GT(compared, 20'000);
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
