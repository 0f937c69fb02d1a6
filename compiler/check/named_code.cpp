#include "check/iteration.h"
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
  if (result.panic == Panic::out_of_bounds) cause = "reads past the end";
  if (result.panic == Panic::no_payload) cause = "unwraps `none`";
  c.diags.error("V7", c.ir[value].span, "this cannot be computed at compile time: it {}", cause);
  return std::nullopt;
}

/// The type of a function's first parameter, before its body is checked.
std::optional<TypeId> receiver_of(Context& c, ir::FunctionId id) {
  const Pending<ast::Function>& pending = c.functions[id];
  if (pending.syntax->parameters.empty()) return std::nullopt;
  return resolve_type(c, pending.syntax->parameters[0].type, *pending.home);
}

void attach(Context& c, ir::FunctionId id, TypeId type, Span span) {
  const std::string_view name = c.functions[id].syntax->name.text;
  if (contains(builtin_methods(c.ir[type]), name) || is_iterator_method(c.ir[type], name)) {
    c.diags.error("V55", span, "{} already has the built-in method `{}`", c.describe(type), name);
  } else if (c.methods.try_emplace({name, type}, id).first->second != id) {
    c.diags.error("V75", span, "another `using` already gives {} a method `{}`", c.describe(type),
                  name);
  }
}

/// Of a library, it takes the functions whose first parameter fits.
void attach_library(Context& c, const Namespace& library, TypeId type, ast::Name name) {
  bool fits = false;
  for (const auto& [own, id] : library.functions) {
    if (receiver_of(c, id) != type) continue;
    attach(c, id, type, name.span);
    fits = true;
  }
  if (fits) return;
  c.diags.error("V57", name.span, "no function of `{}` takes {} first", name.text,
                c.describe(type));
}

void attach_function(Context& c, ast::Name name, TypeId type) {
  const ir::FunctionId* const id = find_in(c.top.functions, name.text);
  if (id == nullptr) {
    c.diags.error("V56", name.span, "there is no function `{}`", name.text)
        .suggest(name.text, names_in(c.top.functions));
  } else if (receiver_of(c, *id) != type) {
    c.diags.error("V57", name.span, "`{}` does not take {} first", name.text, c.describe(type));
  } else {
    attach(c, *id, type, name.span);
  }
}

/// Every name that an expression mentions, whether or not the checker got to it.
Set<std::string_view> mentioned_names(const ast::Program& program) {
  Set<std::string_view> names;
  for (const ast::Expr& expr : program.expressions) {
    if (const auto* const path = std::get_if<ast::Path>(&expr.node))
      names.insert(path->names.back().text);
    if (const auto* const call = std::get_if<ast::Call>(&expr.node))
      names.insert(call->path.back().text);
    if (const auto* const call = std::get_if<ast::MethodCall>(&expr.node))
      names.insert(call->method.text);
    if (const auto* const select = std::get_if<ast::Select>(&expr.node))
      names.insert(select->field.text);
  }
  return names;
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
    function.parameters = declare_parameters(c, syntax.parameters, *pending.home);
    function.result = resolve_type(c, syntax.result, *pending.home);
    ExprChecker checker(c, function.owner ? Place::macro : Place::function, *pending.home);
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
    const TypeId type = resolve_type(c, pending.syntax->header.type, *pending.home);
    ExprChecker checker(c, Place::constant, *pending.home);
    const ExprId value = checker.check(pending.syntax->value, {.type = type, .code = "V76"});
    if (const auto computed = compute_constant(c, value)) {
      constant.type = type;
      constant.value = ir::expression_of(c.ir, type, *computed, pending.syntax->value->span);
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
  ExprChecker checker(c, Place::constant, c.names_of(member.owner));
  const ExprId value = checker.check(syntax.initial, {.type = member.type, .code = "V76"});
  const std::optional<ir::Value> computed = compute_constant(c, value);
  if (!computed || *computed == ir::default_of(c.ir, member.type)) return;
  // A named constant keeps its name.
  member.initial = c.ir[value].as<ir::ConstantRef>() != nullptr
                       ? value
                       : ir::expression_of(c.ir, member.type, *computed, syntax.initial->span);
}

void attach_methods(Context& c) {
  for (const ast::Using& syntax : c.syntax.usings) {
    const TypeId type = resolve_type(c, syntax.type, c.top);
    if (type == ir::kInvalid) continue;
    for (const ast::Name name : syntax.functions) attach_function(c, name, type);
    if (!syntax.library) continue;
    if (const auto* const library = find_in(c.libraries, syntax.library->text)) {
      attach_library(c, **library, type, *syntax.library);
    } else {
      c.diags.error("V56", syntax.library->span, "there is no library `{}`", syntax.library->text)
          .suggest(syntax.library->text, names_in(c.libraries));
    }
  }
}

void report_unused(Context& c) {
  // An error may have kept the checker from the one place that uses a name.
  const auto mentioned = c.diags.has_errors() ? mentioned_names(c.syntax) : Set<std::string_view>{};
  for (const ir::FunctionId id : c.ir.functions.ids()) {
    const ir::Function& function = c.ir[id];
    if (c.functions[id].is_used || function.owner || mentioned.contains(function.name)) continue;
    c.diags.warning("W2", function.span, "the function `{}` is never used", function.name);
  }
  for (const ir::ConstantId id : c.ir.constants.ids()) {
    if (c.constants[id].is_used || mentioned.contains(c.ir[id].name)) continue;
    c.diags.warning("W3", c.ir[id].span, "the constant `{}` is never used", c.ir[id].name);
  }
}

}  // namespace cambrian::check
