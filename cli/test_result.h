#pragma once

#include <string>
#include <vector>

#include "search/finding.h"
#include "strength/distribution.h"

namespace cambrian::cli {

struct TestResult {
  ir::Test test;
  /// Cases to run before any search: the saved failures, or the one that `--replay` names.
  std::vector<ir::Example> first_cases;
  search::Finding finding;
  bool is_from_first_cases = false;
  std::string pasteable;  ///< The counterexample as source text, if a test can express it.
  std::vector<strength::InputProbe> input_probes;  ///< Only for `report`.

  [[nodiscard]] const ir::Verdict& verdict() const { return finding.verdict; }
  /// Whether it is the result of this test, in any lowering of the program.
  [[nodiscard]] bool is_of(const ir::Test& other) const {
    return test.span == other.span && test.title == other.title;
  }
};

}  // namespace cambrian::cli
