#include <future>

#include "cli/engines.h"
#include "cli/progress.h"

namespace cambrian::cli {
namespace {

class NativeRun {
 public:
  NativeRun(const Report& report, std::size_t test_count)
      : report_(report),
        fuzz_(report.compilation.project.settings.fuzz),
        jobs_(report.options.jobs.value_or(std::max(std::thread::hardware_concurrency(), 1U))),
        progress_(test_count) {}

  /// Short tests share the threads. A long one has them all.
  void run(std::span<TestResult* const> tests) {
    std::vector<TestResult*> short_tests;
    std::vector<TestResult*> long_tests;
    for (TestResult* const result : tests) {
      (result->test.is_fuzz && plan_for(result->test).is_long() ? long_tests : short_tests)
          .push_back(result);
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < short_tests.size(); i = next++) run_test(*short_tests[i]);
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < std::min<std::size_t>(jobs_, short_tests.size()); ++i) {
      helpers.push_back(std::async(std::launch::async, work));
    }
    work();
    for (std::future<void>& helper : helpers) helper.get();
    for (TestResult* const result : long_tests) run_test(*result);
  }

 private:
  [[nodiscard]] search::Plan plan_for(const ir::Test& test) const {
    return {.seed = test.seed.value_or(fuzz_.seed),
            .runs = test.runs.value_or(fuzz_.runs),
            .seconds = report_.options.seconds,
            .max_size = fuzz_.max_size,
            .max_local_rejects = fuzz_.max_local_rejects,
            .jobs = jobs_};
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
    for (const ir::Inputs& inputs : result.first_cases) {
      result.finding = tester.run_case(inputs, 0);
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
