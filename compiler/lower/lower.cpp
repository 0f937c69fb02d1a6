#include "lower/lower.h"

#include "ir/verify.h"
#include "lower/cases.h"
#include "lower/inline.h"
#include "lower/map_views.h"
#include "lower/routes.h"

namespace cambrian::lower {

ir::Module lower(checked::Program program) {
  ir::Module& ir = program.module;
  for (const ir::FunctionId id : ir.functions.ids()) {
    // The others are inlined as they were written.
    if (passes_maps(ir, id)) continue;
    ir.functions[id].body = MapViews(ir).value(inline_map_functions(ir, ir[id].body));
  }
  for (checked::Route& route : program.routes) ir.routes[route.id].body = lower_route(ir, route);
  for (const checked::Property& property : program.properties) lower_property(ir, property);
  ir::verify(ir);
  return std::move(ir);
}

}  // namespace cambrian::lower
