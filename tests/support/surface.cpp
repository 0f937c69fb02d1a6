#include "testing/surface.h"

namespace cambrian::testing {

void build_surface(const Workspace& workspace) {
  workspace.copy(repository("tests/surface"));
  const cli::Finished built = workspace.cambrian({"build"});
  if (built.status != 0) throw JobError(built.err);
  workspace.write("build/test/Reference.sol", workspace.read("Reference.sol"));
  std::filesystem::create_directories(workspace / "build/lib");
  std::filesystem::copy(repository(".tools/node/node_modules/@openzeppelin/contracts"),
                        workspace / "build/lib/openzeppelin",
                        std::filesystem::copy_options::recursive);
}

}  // namespace cambrian::testing
