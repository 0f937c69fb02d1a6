#include "search/finding.h"

#include "ir/world.h"

namespace cambrian::search {

std::string circumstances(const ir::Module& ir, const Deed& call) {
  std::string text;
  if (call.sender().word != ir::kTester) {
    text += " from " + ir::format_value(ir, ir::kAddress, call.sender());
  }
  if (!call.payment().is_zero()) text += " with value " + call.payment().decimal();
  return call.reverted ? text + ", which reverts" : text;
}

}  // namespace cambrian::search
