#include "search/finding.h"

#include <fmt/format.h>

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

std::string call_text(const ir::Module& ir, const ir::Case& test, const ir::Call& call,
                      const Deed& deed) {
  std::string name = call.route ? ir[*call.route].name : "deploy " + ir[call.entity].name;
  const auto* const peer = ir[call.destination].as<ir::LocalRef>();
  if (call.route && call.entity != test.subject && peer != nullptr)
    name = fmt::format("{}.{}", ir[peer->local].name, name);
  return fmt::format("{}({}){}", name,
                     ir::format_values(ir, ir.types_of(call.arguments), deed.arguments()),
                     circumstances(ir, deed));
}

}  // namespace cambrian::search
