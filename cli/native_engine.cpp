#include "cli/engines.h"
#include "cli/parallel.h"
#include "cli/progress.h"

namespace cambrian::cli {
namespace {

class NativeRun {
 public:
  NativeRun(const Report& report, std::size_t test_count)
      : report_(report),
        fuzz_(report.compilation.project.settings.fuzz),
        jobs_(thread_count(report.options)),
        progress_(test_count) {}

  /// Short tests share the threads. A long one has them all.
  void run(std::span<TestResult* const> tests) {
    std::vector<TestResult*> short_tests;
    std::vector<TestResult*> long_tests;
    for (TestResult* const result : tests) {
      (result->test.is_fuzz && plan_for(result->test).is_long() ? long_tests : short_tests)
          .push_back(result);
    }
    in_parallel(short_tests.size(), jobs_, [&](std::size_t i) { run_test(*short_tests[i]); });
    for (TestResult* const result : long_tests) run_test(*result);
  }

 private:
  [[nodiscard]] search::Plan plan_for(const ir::Test& test) const {
    search::Plan plan = search::plan_for(report_.compilation.project.settings, test);
    plan.seconds = report_.options.seconds;
    plan.jobs = jobs_;
    plan.is_guided = !report_.options.no_guidance;
    return plan;
  }

  void run_test(TestResult& result) {
    if (progress_.control().interrupted) {
      result.finding = {.verdict = {.status = ir::Status::skipped,
                                    .rejected = 0,
                                    .reason = "interrupted before it ran"},
                        .is_interrupted = true};
      return;
    }
    search::Tester tester(report_.compilation.ir, result.test, progress_.control());
    for (const ir::Example& example : result.first_cases) {
      result.finding = tester.run_case(example, 0);
      result.is_from_first_cases =
          result.verdict().status != ir::Status::passed || report_.options.replay;
      if (result.is_from_first_cases) break;
    }
    if (!result.is_from_first_cases)
      result.finding = tester.run(plan_for(result.test), shrink_budget(fuzz_));
    progress_.finish_test();
  }

  const Report& report_;
  const FuzzSettings& fuzz_;
  unsigned jobs_;
  Progress progress_;
};

}  // namespace

void run_natively(Report& report, std::span<TestResult* const> tests) {
  NativeRun(report, tests.size()).run(tests);
}

}  // namespace cambrian::cli
