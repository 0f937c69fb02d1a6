#include "lower/lower.h"

#include "ir/verify.h"
#include "lower/cases.h"
#include "lower/dispatch.h"
#include "lower/getters.h"
#include "lower/routes.h"
#include "lower/views.h"

namespace cambrian::lower {

ir::Module lower(checked::Program program, Storing storing) {
  ir::Module& ir = program.module;
  for (checked::Route& route : program.routes) {
    ir.routes[route.id].body =
        storing == Storing::in_place ? lower_route(ir, route) : lower_route_by_value(ir, route);
  }
  for (const auto& claim : program.claims) {
    std::visit([&](const auto& each) { lower_claim(ir, each, storing); }, claim);
  }
  // Functions come last, because it is their written form that is inlined.
  for (const ir::FunctionId id :
       storing == Storing::in_place ? ir.functions.ids() : std::vector<ir::FunctionId>{}) {
    ir.functions[id].body = Views(ir).value(ir[id].body);
  }
  add_getters(ir);
  link_calls(ir);
  ir::verify(ir);
  return std::move(ir);
}

}  // namespace cambrian::lower
