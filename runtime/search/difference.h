#pragma once

#include <optional>
#include <string>

#include "ir/verdict.h"
#include "search/plan.h"

namespace cambrian::search {

/// The first thing that two programs did differently in one case.
struct Difference {
  ir::Example example;
  std::vector<std::string> calls;  ///< It showed in the last.
  std::string first;
  std::string second;
};

/// One test of one program.
struct Version {
  const ir::Module& ir;
  const ir::Test& test;
};

/// Looks for a small case in which two versions of one test, which have the same inputs and steps,
/// differ in a result, revert data, a log, an effect or the state that a call leaves.
std::optional<Difference> find_difference(const Version& first, const Version& second,
                                          const Plan& plan);

}  // namespace cambrian::search
