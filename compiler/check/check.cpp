#include "check/check.h"

#include "check/context.h"

namespace cambrian::check {

std::string Context::describe(TypeId type) const {
  if (type == ir::kUntyped) return "an integer";
  if (type == ir::kUntypedMap) return "an empty map";
  return fmt::format("`{}`", ir.type_name(type));
}

void Context::unsupported(Span span, std::string_view what) {
  diags.error("V74", span, "this version of cambrian does not support {}", what);
}

void Nested::demand_room(Span span) const {
  if (c_.nesting <= kLimit) return;
  c_.diags.error("V73", span, "this is nested or chained more than {} levels deep", kLimit);
  throw Abandoned{};
}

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
    for (const auto id : c.ir.constants.ids()) check_constant(c, id, c.ir[id].span);
    for (const auto id : c.ir.functions.ids()) check_function(c, id, c.ir[id].span);
    for (const auto id : c.ir.members.ids()) check_member_default(c, id);
    for (const auto id : c.ir.entities.ids()) check_routes(c, id);
    check_public_names(c);
    for (const ast::Property& property : program.properties) check_property(c, property);
    report_unused(c);
  } catch (const Abandoned&) {
    return {};
  }
  return result;
}

}  // namespace cambrian::check
