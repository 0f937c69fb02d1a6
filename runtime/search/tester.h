#pragma once

#include <memory>

#include "search/finding.h"
#include "search/plan.h"

namespace cambrian::search {

struct Subject;
class Replayer;

/// Runs one test on the built-in engine.
class Tester {
 public:
  Tester(const ir::Module& ir, const ir::Test& test, Control& control);
  Tester(const Tester&) = delete;
  Tester& operator=(const Tester&) = delete;
  Tester(Tester&&) = delete;
  Tester& operator=(Tester&&) = delete;
  ~Tester();

  /// Runs a concrete test, or searches a fuzz instance or an invariant and shrinks what it finds.
  Finding run(const Plan& plan, std::uint64_t shrink_budget);

  /// The example with the addresses of instances spelt as such. If it is not a case of the test,
  /// the result is empty and `misfit` says why.
  std::optional<ir::Example> fit(const ir::Example& example, std::string& misfit);
  /// Runs one case, and shrinks it if it fails.
  Finding run_case(const ir::Example& example, std::uint64_t shrink_budget);

 private:
  Finding search(const Plan& plan, std::uint64_t shrink_budget);

  Control& control_;
  std::unique_ptr<const Subject> subject_;
  std::unique_ptr<Replayer> replayer_;
};

}  // namespace cambrian::search
