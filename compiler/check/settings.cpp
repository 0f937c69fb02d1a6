#include <array>

#include "check/property_parts.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using checked::ContextKey;

struct ContextName {
  std::string_view name;
  ContextKey key;
  bool is_for_ctx;  ///< The others are spellings that only a step takes.
};
constexpr auto kContextNames = std::to_array<ContextName>({
    {"msg::sender", ContextKey::sender, true},
    {"msg::value", ContextKey::value, true},
    {"sys::now", ContextKey::timestamp, true},
    {"sys::timestamp", ContextKey::timestamp, true},
    {"sys::block_number", ContextKey::block_number, true},
    {"sys::chainid", ContextKey::chain_id, true},
    {"sys::balance", ContextKey::balance, true},
    {"msg::timestamp", ContextKey::timestamp, false},
    {"sys::blockNumber", ContextKey::block_number, false},
    {"sys::logicaltime", ContextKey::block_number, false},
    {"sys::chain_id", ContextKey::chain_id, false},
});

const ContextName* find_context_name(std::string_view name) {
  const auto* const found = std::ranges::find(kContextNames, name, &ContextName::name);
  return found == kContextNames.end() ? nullptr : found;
}

Slot slot_for(ContextKey key) {
  return {.type = key == ContextKey::sender ? ir::kAddress : ir::kU256, .code = "T53"};
}

/// Empty for `*`.
std::optional<ExprId> starting_value(TestContext& p, const ast::Setting& setting, Slot slot,
                                     bool is_input_only = true) {
  if (setting.value == nullptr) return std::nullopt;
  const ExprId value = p.checker.check(setting.value, slot);
  if (is_input_only && !p.is_input_only(value)) {
    p.c.diags.error("T53", setting.value->span, "a starting value cannot read state or context")
        .help("it may read parameters, constants and pure code");
  }
  return value;
}

void add_pin(TestContext& p, const ast::Setting& setting, PinRules rules, checked::Start& start) {
  Diagnostics& diags = p.c.diags;
  if (setting.space.text == "msg" || setting.space.text == "sys") {
    diags
        .error("T22", setting.span, "`{}::{}` is call context, not entity state",
               setting.space.text, setting.key.text)
        .help(!rules.takes_stars
                  ? fmt::format("start the body with `{} {{ {}: ... }}`", setting.space.text,
                                setting.key.text)
                  : fmt::format("move it into `ctx {{ {} }}`", p.c.sources.excerpt(setting.span)));
    return;
  }
  if (setting.value == nullptr && !rules.takes_stars) {
    diags.error("T56", setting.span, "only a property or an invariant draws a `*`, in its header")
        .help(rules.is_input_only ? "make it a `property`"
                                  : "add a parameter, and pin the member to it");
    return;
  }
  if (setting.key.text.empty()) {
    start.bare_star = setting.span;
    return;
  }
  const Span span =
      setting.space.text.empty() ? setting.key.span : setting.space.span.to(setting.key.span);
  const ast::Name name{.text = p.c.sources.text(span), .span = span};
  const ir::MemberId* const member = p.find_member(
      rules.entity, name, setting.value == nullptr ? Code{"T19"} : rules.unknown_member);
  if (member == nullptr) return;
  if (const auto* const earlier = checked::find_setting(start.pins, *member)) {
    const bool is_mixed = earlier->value.has_value() != (setting.value != nullptr);
    diags.error("T21", setting.span, "`{}` is {}", name.text,
                is_mixed ? "both pinned and starred" : "given twice");
    return;
  }
  const ir::Member& pinned = p.c.ir[*member];
  const std::span<const checked::Transform> initial = p.c.init_transforms(rules.entity);
  if (p.calls_init && rules.is_input_only && setting.value != nullptr &&
      std::ranges::find(initial, *member, &checked::Transform::member) != initial.end()) {
    diags.warning("W21", setting.span, "this pin overwrites what the init call stores in `{}`",
                  pinned.name);
  }
  start.pins.push_back({.key = *member,
                        .name = pinned.name,
                        .value = starting_value(p, setting, {.type = pinned.type, .code = "T53"},
                                                rules.is_input_only),
                        .span = setting.span});
}

void add_context(TestContext& p, const ast::Setting& setting, checked::Start& start) {
  const std::string name = setting.space.text.empty()
                               ? std::string{setting.key.text.empty() ? "*" : setting.key.text}
                               : fmt::format("{}::{}", setting.space.text, setting.key.text);
  const ContextName* const known = find_context_name(name);
  if (known == nullptr || !known->is_for_ctx) {
    std::vector<std::string_view> names;
    for (const ContextName& other : kContextNames) {
      if (other.is_for_ctx) names.push_back(other.name);
    }
    Diagnostic& error = p.c.diags.error("T20", setting.span, "`ctx` cannot set `{}`", name);
    error.help("it takes " +
               join_alternatives(map_each(names, [](auto n) { return fmt::format("`{}`", n); })));
    error.suggest(name, names);
    if (p.c.namespaces[p.subject].members.contains(name))
      error.help("a member is pinned in `with { ... }`");
  } else if (const auto* const earlier = checked::find_setting(start.context, known->key)) {
    p.c.diags.error("T23", setting.span, "`{}` is already set in this `ctx`", earlier->name);
  } else {
    start.context.push_back({.key = known->key,
                             .name = name,
                             .value = starting_value(p, setting, slot_for(known->key)),
                             .span = setting.span});
  }
}

}  // namespace

void check_pins(TestContext& p, const ast::Settings& written, PinRules rules,
                checked::Start& start) {
  for (const ast::Setting& setting : written) add_pin(p, setting, rules, start);
}

void check_ctx(TestContext& p, const ast::Settings& written, checked::Start& start) {
  for (const ast::Setting& setting : written) add_context(p, setting, start);
}

checked::Start check_start(TestContext& p, const ast::Start& written) {
  checked::Start start;
  check_pins(p, written.pins,
             {.entity = p.subject,
              .unknown_member = "T4",
              .takes_stars = !p.is_test,
              .is_input_only = true},
             start);
  check_ctx(p, written.context, start);
  return start;
}

checked::Steps check_context_step(TestContext& p, const ast::ContextStep& step) {
  checked::Steps steps;
  const std::string_view head = step.head.text;
  if (head != "msg" && head != "sys") {
    p.c.diags.warning("T8", step.head.span, "the step `{}` does nothing", head)
        .help("write `msg` or `sys`");
    return steps;
  }
  for (const ast::Setting& setting : step.settings) {
    if (setting.value == nullptr || !setting.space.text.empty()) {
      p.c.diags.error("T56", setting.span, "a `{}` step takes only `field: value`", head)
          .help(setting.value == nullptr ? "a `*` belongs in the property's `ctx`"
                                         : fmt::format("leave out `{}::`", setting.space.text));
    } else if (const auto* const known =
                   find_context_name(fmt::format("{}::{}", head, setting.key.text))) {
      const ExprId value = p.checker.check(setting.value, slot_for(known->key));
      steps.push_back(
          {.node = checked::SetContext{.key = known->key, .value = value}, .span = setting.span});
    } else {
      std::vector<std::string_view> fields;
      for (const ContextName& other : kContextNames) {
        if (other.name.starts_with(head))
          fields.push_back(other.name.substr(other.name.rfind(':') + 1));
      }
      p.c.diags
          .warning("W22", setting.key.span, "`{}` has no effect in a `{}` step", setting.key.text,
                   head)
          .suggest(setting.key.text, fields);
    }
  }
  return steps;
}

}  // namespace cambrian::check
