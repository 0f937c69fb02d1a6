#include <nlohmann/json.hpp>

#include "goals.h"
#include "measure.h"
#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::bench {

void mutation_speed() {
  constexpr int kForgeRounds = 3;
  const testing::Workspace workspace;
  workspace.copy(testing::repository("examples/token"));
  const std::string source = workspace.read("Token.cam");
  const nlohmann::json mutants = workspace.json({"mutate", "--seed", "1"})["mutants"];
  const auto ours = [&] {
    workspace.write("Token.cam", source);
    return static_cast<double>(mutants.size()) /
           cost_of({testing::cambrian_binary(), "mutate", "--seed", "1"}, workspace / ".").seconds;
  };
  // Forge compiles again only what a mutant changes, and stops at the first test that fails.
  const auto under_forge = [&] {
    return cost_of(
               {"sh", "-c",
                R"("$0" build && cd build && { forge test --offline --fail-fast; [ $? -le 1 ]; })",
                testing::cambrian_binary()},
               workspace / ".")
        .seconds;
  };
  under_forge();
  std::size_t next = 0;
  const auto theirs = [&] {
    const nlohmann::json& mutant = mutants[++next * mutants.size() / (kForgeRounds + 1)];
    workspace.write("Token.cam",
                    replace_all(source, mutant.value("before", ""), mutant.value("after", "")));
    return 1 / under_forge();
  };
  const std::vector<double> rates = medians(kForgeRounds, {ours, theirs});
  report("mutants a second, token", counted(mutants.size(), "mutant"), rates[0], Bound::at_least,
         200);
  report("mutate / build and forge test, per mutant", in_milliseconds(1 / rates[1], 1 / rates[0]),
         rates[0] / rates[1], Bound::at_least, 100);
}

}  // namespace cambrian::bench
