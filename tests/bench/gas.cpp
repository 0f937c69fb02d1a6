#include <nlohmann/json.hpp>

#include "goals.h"
#include "support/text.h"
#include "testing/surface.h"

namespace cambrian::bench {

void token_gas() {
  const testing::Workspace workspace;
  build_surface(workspace);
  workspace.write("build/test/gas.t.sol", read_file(testing::repository("tests/bench/gas.t.sol")));
  const cli::Finished forge =
      workspace.run({"forge", "test", "--offline", "--json", "-vv"}, "build");
  if (forge.status != 0) throw JobError(forge.out + forge.err);
  const nlohmann::json results =
      nlohmann::json::parse(forge.out).at("test/gas.t.sol:GasTest").at("test_results");
  for (const auto& [function, result] : results.items()) {
    const std::string call = function.substr(0, function.find('(')).substr(function.find('_') + 1);
    const double ours = std::stod(result.at("decoded_logs").at(0).get<std::string>());
    const double theirs = std::stod(result.at("decoded_logs").at(1).get<std::string>());
    report("ours / OpenZeppelin, " + replace_all(call, "_", " "),
           fmt::format("{} / {} gas", ours, theirs), ours / theirs, Bound::at_most, 1);
  }
}

}  // namespace cambrian::bench
