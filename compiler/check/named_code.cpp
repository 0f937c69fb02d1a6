#include "check/expressions.h"
#include "ir/evaluate.h"

namespace cambrian::check {
namespace {

/// Empty after an error.
std::optional<ir::Value> compute_constant(Context& c, ExprId value) {
  if (c.is_invalid(value)) return std::nullopt;
  ir::Evaluation result = ir::evaluate(c.ir, value);
  if (result.value) return std::move(result.value);
  std::string_view cause = "takes too many steps";
  if (result.panic == Panic::overflow) cause = "overflows";
  if (result.panic == Panic::zero_divisor) cause = "divides by zero";
  c.diags.error("V7", c.ir[value].span, "this cannot be computed at compile time: it {}", cause);
  return std::nullopt;
}

}  // namespace

bool check_function(Context& c, ir::FunctionId id, Span use) {
  Pending<ast::Function>& pending = c.functions[id];
  ir::Function& function = c.ir.functions[id];
  if (pending.progress == Progress::working) {
    c.diags.error("V79", use, "`{}` calls itself here, and recursion is not allowed",
                  function.name);
    return false;
  }
  if (pending.progress == Progress::waiting) {
    pending.progress = Progress::working;
    const ast::Function& syntax = *pending.syntax;
    const std::size_t errors = c.diags.error_count();
    function.parameters = declare_parameters(c, syntax.parameters, function.owner);
    function.result = resolve_type(c, syntax.result, function.owner);
    ExprChecker checker(c, function.owner ? Place::macro : Place::function, function.owner);
    checker.declare(syntax.parameters, function.parameters);
    function.body = checker.check(syntax.body, {.type = function.result, .code = "V67"});
    if (c.diags.error_count() != errors) function.body = c.invalid();
    // Those who run a function recurse through the ones that it applies.
    Nested(c, c.ir[function.body].facts.depth).demand_room(function.span);
    pending.progress = Progress::done;
  }
  return !c.is_invalid(function.body);
}

bool check_constant(Context& c, ir::ConstantId id, Span use) {
  Pending<ast::Constant>& pending = c.constants[id];
  ir::Constant& constant = c.ir.constants[id];
  if (pending.progress == Progress::working) {
    c.diags.error("V7", use, "`{}` is defined in terms of itself", constant.name);
  } else if (pending.progress == Progress::waiting) {
    pending.progress = Progress::working;
    TypeId type = resolve_type(c, pending.syntax->header.type, constant.owner);
    if (c.ir.is_map(type)) {
      c.unsupported(pending.syntax->header.type.span, "constant maps");
      type = ir::kInvalid;
    }
    ExprChecker checker(c, Place::constant, constant.owner);
    const ExprId value = checker.check(pending.syntax->value, {.type = type, .code = "V76"});
    if (const auto computed = compute_constant(c, value)) {
      constant.type = type;
      constant.value = computed->word;
    }
    pending.progress = Progress::done;
  }
  return constant.type != ir::kInvalid;
}

void check_member_default(Context& c, ir::MemberId id) {
  const ast::Member& syntax = *c.members[id];
  ir::Member& member = c.ir.members[id];
  if (syntax.initial == nullptr) return;
  if (syntax.is_identity) {
    c.diags.error("V17", syntax.initial->span, "an identity member has no default");
    return;
  }
  ExprChecker checker(c, Place::constant, member.owner);
  const ExprId value = checker.check(syntax.initial, {.type = member.type, .code = "V76"});
  const std::optional<ir::Value> computed = compute_constant(c, value);
  if (!computed || *computed == ir::Value{}) return;
  // A named constant keeps its name.
  member.initial = c.ir.known_word(value)
                       ? value
                       : ir::expression_of(c.ir, member.type, *computed, syntax.initial->span);
}

}  // namespace cambrian::check
