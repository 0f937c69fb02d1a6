#include "check/latest_call.h"

#include "ir/walk.h"

namespace cambrian::check {

LatestCall::LatestCall(TestContext& p, checked::Steps& steps) : p_(p), c_(p.c), steps_(steps) {
  TestScope& scope = p.checker.test;
  scope.returned = [this](Span span) { return result(span, "L6"); };
  scope.name = [this](ast::Name name, bool is_taken) { return named(name, is_taken); };
  scope.call = [this](ast::Name name, const ast::Exprs& given, Span span) {
    return name.text == "old" ? std::optional{old_value(given, span)} : std::nullopt;
  };
}

LatestCall::~LatestCall() {
  p_.checker.test.name = nullptr;
  p_.checker.test.call = nullptr;
}

void LatestCall::needs_success(Span span) {
  if (!facts || !facts->throws) return;
  c_.diags.error("T51", span, "this needs `{}` to succeed, but the call is expected to throw",
                 facts->route);
}

ExprId LatestCall::result(Span span, Code if_missing) {
  if (!facts || facts->is_unknown) return c_.invalid();
  if (!facts->result) {
    c_.diags.error(if_missing, span, "`{}` has no result", facts->route);
    return c_.invalid();
  }
  needs_success(span);
  ir::Module& ir = c_.ir;
  const ExprId value = ir.read(*facts->result, span);
  if (!facts->reverted || c_.is_invalid(value)) return value;
  // After a revert there is no result, and reading it fails like unwrapping `none`.
  const ExprId none = ir.literal(ir.types.option(ir.type_of(value)), 0, span);
  return ir.branch(ir.read(*facts->reverted, span), ir.primitive(ir::Op::unwrap, {none}, span),
                   value, span);
}

std::optional<ExprId> LatestCall::named(ast::Name name, bool is_taken) {
  if (name.text == "result" && facts && (in_expectation || !is_taken)) {
    if (!is_taken) return result(name.span, "T38");
    // With no result to confuse it with, the name is simply the user's.
    if (!facts->result) return std::nullopt;
    c_.diags.error("T38", name.span, "`result` names both the call's result and a value of yours")
        .help("rename yours");
    return c_.invalid();
  }
  if (name.text != "reverted" || is_taken) return std::nullopt;
  if (facts && facts->reverted) return c_.ir.read(*facts->reverted, name.span);
  if (!facts || !facts->is_unknown) {
    c_.diags
        .error("T58", name.span,
               "`reverted` tells how the latest call ended only if that may revert")
        .help("write `try call` for it");
  }
  return c_.invalid();
}

bool LatestCall::is_deployed_later(ir::LocalId instance) const {
  return facts && std::ranges::any_of(std::span{steps_}.subspan(facts->position),
                                      [&](const checked::Step& step) {
                                        const auto* const call = step.as<checked::Call>();
                                        const auto* const deploy = step.as<checked::Deploy>();
                                        return (call != nullptr && call->result == instance) ||
                                               (deploy != nullptr && deploy->instance == instance);
                                      });
}

ExprId LatestCall::old_value(const ast::Exprs& given, Span span) {
  const Old meaning = old_means;
  if (meaning == Old::nothing || given.size() != 1) {
    c_.diags.error("T58", span, "`old` takes one expression, in an `expect` next to its call")
        .help("bind the value with a `let` before the call");
    return c_.invalid();
  }
  old_means = Old::the_present;
  const ExprId value = p_.checker.infer(given[0]);
  old_means = meaning;
  if (meaning == Old::before_next_message &&
      c_.ir[value].facts.has(ir::Facts::reads_sender | ir::Facts::reads_value)) {
    c_.diags.error("T58", span, "this `old` reads what a `msg` step changes before the call")
        .help("move the `msg` step above the `expect emit`");
    return c_.invalid();
  }
  if (meaning != Old::before_latest_call || !facts || p_.checker.is_probing ||
      c_.is_invalid(value) || is_untyped_constant(c_, value))
    return value;
  for (const ir::LocalId local : ir::free_locals(c_.ir, value)) {
    if (local < facts->first_later_local && !is_deployed_later(local)) continue;
    c_.diags
        .error("T58", span, "`old` is evaluated before the call, when `{}` has no value yet",
               c_.ir[local].name)
        .help("move `old` inward, as in `old(m)[key]`, or bind that name before the call");
    return c_.invalid();
  }
  const ir::Bind bound = c_.ir.bind("before", with_default_type(c_, value));
  steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(facts->position++),
                {.node = bound, .span = span});
  return c_.ir.read(bound.local, span);
}

}  // namespace cambrian::check
