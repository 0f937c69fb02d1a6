#include "check/attributes.h"
#include "check/property_parts.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

void declare_inputs(PropertyContext& p) {
  p.property.parameters = declare_parameters(p.c, p.syntax.parameters, p.subject);
  p.checker.declare(p.syntax.parameters, p.property.parameters);
  p.input_only.insert(p.property.parameters.begin(), p.property.parameters.end());
  for (const ast::TypedName& parameter : p.syntax.parameters) {
    if (!p.c.namespaces[p.subject].members.contains(parameter.name.text)) continue;
    p.c.diags
        .error("T10", parameter.name.span, "the parameter `{}` has the name of a member",
               parameter.name.text)
        .help(fmt::format("rename it; to start from any value, write `with {{ {}: * }}`",
                          parameter.name.text));
  }
}

checked::Instance implied_instance(const PropertyContext& p) {
  const checked::Start start = checked::merge(p.c.ir, p.subject, p.property.start, {});
  const auto is_star = [](const auto& setting) { return !setting.value; };
  checked::Instance instance{.header = {ir::Case{p.property.header}}};
  instance.header.is_fuzz = !p.property.parameters.empty() ||
                            std::ranges::any_of(start.pins, is_star) ||
                            std::ranges::any_of(start.context, is_star);
  return instance;
}

/// One warning for each place that makes a `fuzz` instance draw a map.
void warn_of_approximations(PropertyContext& p) {
  struct Use {
    Span span;
    std::vector<std::string> names;
  };
  Map<std::uint32_t, Use> uses;
  const auto note = [&](const std::string& name, TypeId type, Span span) {
    if (!p.c.ir.is_map(type)) return;
    Use& use = uses.try_emplace(span.begin, Use{.span = span}).first->second;
    const std::string quoted = fmt::format("`{}`", name);
    if (!contains(use.names, quoted)) use.names.push_back(quoted);
  };
  for (const checked::Instance& instance : p.property.instances) {
    if (!instance.header.is_fuzz) continue;
    for (std::size_t i = 0; i < p.property.parameters.size(); ++i) {
      const ir::Local& parameter = p.c.ir[p.property.parameters[i]];
      note(parameter.name, parameter.type, p.syntax.parameters[i].name.span);
    }
    for (const auto& pin :
         checked::merge(p.c.ir, p.subject, p.property.start, instance.start).pins) {
      if (!pin.value) note(pin.name, p.c.ir[pin.key].type, pin.span);
    }
  }
  for (const auto& [offset, use] : uses) {
    p.c.diags.warning("W7", use.span,
                      "Foundry cannot draw maps, so it tries only small ones for {}",
                      join(use.names));
  }
}

}  // namespace

bool PropertyContext::is_input_only(ExprId id) const {
  return !c.ir[id].facts.has(ir::Facts::kReadsWorld) &&
         std::ranges::all_of(ir::free_locals(c.ir, id),
                             [&](ir::LocalId local) { return input_only.contains(local); });
}

const ir::MemberId* PropertyContext::find_member(ast::Name name, Code code) {
  const Table<ir::MemberId>& members = c.namespaces[subject].members;
  const ir::MemberId* const found = find_in(members, name.text);
  if (found == nullptr) {
    c.diags.error(code, name.span, "`{}` has no member `{}`", c.ir[subject].name, name.text)
        .suggest(name.text, names_in(members));
  }
  return found;
}

void check_property(Context& c, const ast::Property& syntax) {
  const Attributes attributes(c, syntax.attributes, {"tag", "instantiates"});
  if (const ast::Attribute* const link = attributes.find("instantiates")) {
    c.unsupported(link->span, "`instantiates`");
    return;
  }
  const ir::EntityId* const subject = find_in(c.entities, syntax.entity.text);
  if (subject == nullptr) {
    c.diags.error("T1", syntax.entity.span, "there is no entity `{}`", syntax.entity.text)
        .suggest(syntax.entity.text, names_in(c.entities));
    return;
  }
  checked::Property& property = c.program.properties.emplace_back();
  property.header = {{.title = std::string{syntax.title.text},
                      .tag = attributes.text("tag").value_or(""),
                      .span = syntax.span,
                      .subject = *subject,
                      .skips_from = syntax.skips_from},
                     !syntax.is_test};
  PropertyContext p{.c = c,
                    .syntax = syntax,
                    .subject = *subject,
                    .property = property,
                    .checker = ExprChecker(c, Place::test, *subject)};
  declare_inputs(p);
  // The body comes first, because a pin may read its `let`s.
  check_steps(p);
  property.start = check_start(p, syntax.start);
  for (const ast::Instance& instance : syntax.instances) {
    property.instances.push_back(check_instance(p, instance, property.instances.size() + 1));
  }
  if (property.instances.empty()) property.instances.push_back(implied_instance(p));
  if (c.options.targets_foundry) warn_of_approximations(p);
}

}  // namespace cambrian::check
