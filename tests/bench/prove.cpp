#include <fmt/format.h>

#include "goals.h"
#include "measure.h"
#include "testing/workspace.h"

namespace cambrian::bench {

void proof_speed() {
  constexpr int kLeanRounds = 3;
  const testing::Workspace workspace;
  workspace.copy(testing::repository("examples/token"));
  const auto unchanged = [&] {
    return cost_of({testing::cambrian_binary(), "prove", "--strict"}, workspace / ".").seconds;
  };
  const auto cold = [&] {
    std::filesystem::remove_all(workspace / "build");
    return unchanged();
  };
  // The prelude is compiled once for the machine, so that is not part of a project's time.
  cold();
  const std::vector<double> seconds = medians(kLeanRounds, {cold, unchanged});
  report("seconds to prove the token, cold", "", seconds[0], Bound::at_most, 30);
  report("prove, unchanged / cold", in_milliseconds(seconds[1], seconds[0]),
         seconds[1] / seconds[0], Bound::at_most, 0.1);
}

}  // namespace cambrian::bench
