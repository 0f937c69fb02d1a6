#include "check/property_parts.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

void declare_inputs(TestContext& p, const ast::Property& syntax) {
  p.parameters = declare_parameters(p.c, syntax.parameters, p.checker.home());
  p.checker.declare(syntax.parameters, p.parameters);
  p.input_only.insert(p.parameters.begin(), p.parameters.end());
  for (const ast::TypedName& parameter : syntax.parameters) {
    if (!p.checker.home().members.contains(parameter.name.text)) continue;
    p.c.diags
        .error("T10", parameter.name.span, "the parameter `{}` has the name of a member",
               parameter.name.text)
        .help(fmt::format("rename it; to start from any value, write `with {{ {}: * }}`",
                          parameter.name.text));
  }
}

void warn_of_approximations(Context& c, const ast::Property& syntax,
                            const checked::Property& property) {
  Approximations approximations(c);
  for (const checked::Instance& instance : property.instances) {
    if (!instance.header.is_fuzz) continue;
    for (std::size_t i = 0; i < property.parameters.size(); ++i) {
      const ir::LocalId id = property.parameters[i];
      if (std::ranges::find(instance.ranges, id, &checked::Range::parameter) !=
          instance.ranges.end())
        continue;
      approximations.note(c.ir[id].name, c.ir[id].type, syntax.parameters[i].name.span);
    }
    for (const auto& pin :
         checked::merge(c.ir, property.header.subject, property.start, instance.start).pins) {
      if (!pin.value) approximations.note(pin.name, c.ir[pin.key].type, pin.span);
    }
  }
  approximations.report();
}

}  // namespace

void Approximations::note(const std::string& name, TypeId type, Span span) {
  const ir::Type& info = c_.ir[type];
  if (!c_.options.targets_foundry || info.is_word() || info.is_text() || type == ir::kInvalid)
    return;
  Use& use = uses_.try_emplace(span.begin, Use{.span = span}).first->second;
  const std::string quoted = fmt::format("`{}`", name);
  if (!contains(use.names, quoted)) use.names.push_back(quoted);
}

void Approximations::report() {
  for (const auto& [offset, use] : uses_) {
    c_.diags.warning("W7", use.span, "Foundry builds {} from simpler draws, of limited size",
                     join(use.names));
  }
}

void check_property(Context& c, const ast::Property& syntax, ir::EntityId subject,
                    const std::optional<std::string>& tag, const std::vector<Link>& links) {
  checked::Property property;
  property.header = {{.title = std::string{syntax.title.text},
                      .tag = tag.value_or(""),
                      .span = syntax.span,
                      .subject = subject,
                      .skips_from = syntax.skips_from},
                     !syntax.is_test};
  TestContext p(c, subject, syntax.is_test);
  property.subject = p.new_instance(uncapitalized(c.ir[subject].name), subject);
  p.checker.test.subject = c.ir.read(property.subject);
  declare_inputs(p, syntax);
  property.parameters = p.parameters;
  // The body comes first, because a pin may read its `let`s.
  check_steps(p, syntax, property);
  property.start = check_start(p, syntax.start);
  std::vector<checked::Instance>& instances = property.instances;
  for (const ast::Instance& instance : syntax.instances) {
    instances.push_back(check_instance(p, property, instance, instances.size() + 1));
  }
  for (const Link& link : links) instances.push_back(check_linked(p, property, link));
  if (instances.empty()) {
    instances.push_back(
        {.header = {ir::Case{property.header}, checked::has_inputs(c.ir, property, {})}});
  }
  warn_of_approximations(c, syntax, property);
  c.program.claims.emplace_back(std::move(property));
}

}  // namespace cambrian::check
