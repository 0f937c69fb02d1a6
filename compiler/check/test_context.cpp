#include "check/property_parts.h"
#include "ir/walk.h"

namespace cambrian::check {

TestContext::TestContext(Context& context, ir::EntityId entity, bool is_top_level_test)
    : c(context),
      subject(entity),
      is_test(is_top_level_test),
      checker(context, Place::test, context.namespaces[entity]) {}

bool TestContext::is_input_only(ExprId id) const {
  return !c.ir[id].facts.has(ir::Facts::kReadsWorld) &&
         std::ranges::all_of(ir::free_locals(c.ir, id),
                             [&](ir::LocalId local) { return input_only.contains(local); });
}

const ir::MemberId* TestContext::find_member(ir::EntityId entity, ast::Name name, Code code) {
  const Table<ir::MemberId>& members = c.namespaces[entity].members;
  const ir::MemberId* const found = find_in(members, name.text);
  if (found == nullptr) {
    c.diags.error(code, name.span, "`{}` has no member `{}`", c.ir[entity].name, name.text)
        .suggest(name.text, names_in(members));
  }
  return found;
}

const ir::LocalId* TestContext::find_parameter(ast::Name name) {
  const auto names =
      map_each(parameters, [&](ir::LocalId id) { return std::string_view{c.ir[id].name}; });
  const auto found = std::ranges::find(names, name.text);
  if (found != names.end()) return &parameters[static_cast<std::size_t>(found - names.begin())];
  Diagnostic& error = c.diags.error("T11", name.span, "there is no parameter `{}`", name.text);
  error.suggest(name.text, names);
  if (c.namespaces[subject].members.contains(name.text)) {
    error.help(
        fmt::format("add a parameter, and pin the member to it: `with {{ {}: ... }}`", name.text));
  }
  return nullptr;
}

ir::LocalId TestContext::new_instance(std::string_view name, ir::EntityId entity) {
  return c.ir.locals.add(
      {.name = std::string{name}, .type = c.ir.types.address_of(entity), .is_instance = true});
}

std::optional<checked::Step> TestContext::let(const ast::LetStep& step, Span span,
                                              Code if_repeated) {
  const ExprId value =
      step.type ? checker.check(step.value, {.type = resolve_type(c, *step.type, checker.home()),
                                             .code = "T30"})
                : checker.infer(step.value);
  if (const Variable* const earlier = checker.variables().find(step.name.text)) {
    const auto* const read = c.ir[earlier->value].as<ir::LocalRef>();
    const bool is_parameter = read != nullptr && contains(parameters, read->local);
    c.diags.error(is_parameter ? Code{"T10"} : if_repeated, step.name.span, "`{}` is already {}",
                  step.name.text, is_parameter ? "a parameter" : "bound, and a `let` binds once");
    return std::nullopt;
  }
  // Another name for an instance is that instance.
  if (c.ir.is_instance(value)) {
    checker.variables().add(step.name, value);
    return std::nullopt;
  }
  Bindings bound;
  checker.bind({.kind = ast::Pattern::Kind::name, .name = step.name}, value,
               ExprChecker::Binder::let, bound);
  if (bound.empty()) return std::nullopt;
  const bool reads_inputs = is_input_only(bound[0].value);
  if (reads_inputs) input_only.insert(bound[0].local);
  return checked::Step{.node = bound[0], .span = span, .is_input_only = reads_inputs};
}

}  // namespace cambrian::check
