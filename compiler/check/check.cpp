#include "check/check.h"

#include "check/context.h"

namespace cambrian::check {

checked::Program check(const ast::Program& program, const Sources& sources, Options options,
                       Diagnostics& diagnostics) {
  checked::Program result;
  Context c{.syntax = program,
            .sources = sources,
            .options = options,
            .diags = diagnostics,
            .program = result};
  try {
    declare_all(c);
    attach_methods(c);
    for (const auto id : c.ir.constants.ids()) check_constant(c, id, c.ir[id].span);
    for (const auto id : c.ir.functions.ids()) check_function(c, id, c.ir[id].span);
    for (const auto id : c.ir.members.ids()) check_member_default(c, id);
    check_routes(c);
    check_public_names(c);
    check_tests(c);
    report_unused(c);
  } catch (const Abandoned&) {
    return {};
  }
  return result;
}

}  // namespace cambrian::check
