#pragma once

#include "search/campaign.h"
#include "search/replayer.h"

namespace cambrian::search {

/// A verdict, and what else the built-in engine can tell.
struct Finding {
  ir::Verdict verdict;
  bool covers_domain = false;
  bool is_interrupted = false;
  std::uint64_t shrink_steps = 0;
  std::vector<std::string> calls;  ///< Those of the counterexample.
  std::optional<std::size_t> failed_step;
};

/// Runs one test on the built-in engine.
class Tester {
 public:
  Tester(const ir::Module& ir, const ir::Test& test, Control& control)
      : ir_(ir),
        test_(test),
        control_(control),
        program_(engine::compile(ir, test)),
        replayer_(ir, test, program_) {}

  /// Runs a concrete test, or searches a fuzz instance and shrinks what it finds.
  Finding run(const Plan& plan, std::uint64_t shrink_budget);

  /// Why these inputs are not a case of the test, if they are not.
  std::optional<std::string> misfit(const ir::Inputs& inputs);
  /// Runs one case, and shrinks it if it fails.
  Finding run_case(const ir::Inputs& inputs, std::uint64_t shrink_budget);

 private:
  Finding search(const Plan& plan, std::uint64_t shrink_budget);

  const ir::Module& ir_;
  const ir::Test& test_;
  Control& control_;
  engine::Program program_;
  Replayer replayer_;
};

}  // namespace cambrian::search
