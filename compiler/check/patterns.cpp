#include "check/expressions.h"
#include "ir/walk.h"

// Binding names: parameters, `let`s and the patterns that cannot be refuted.
namespace cambrian::check {

using Kind = ast::Pattern::Kind;

void ExprChecker::declare(const std::vector<ast::TypedName>& names,
                          const std::vector<ir::LocalId>& locals) {
  for (std::size_t i = 0; i < names.size(); ++i) variables_.add(names[i].name, ir_.read(locals[i]));
}

ExprId ExprChecker::typed(ExprId value) {
  const auto has_no_type = [&](ir::LocalId local) { return ir_[ir_[local].type].is_partial; };
  if (is_probing && (ir_.type_of(value) == ir::kUnknown ||
                     std::ranges::any_of(ir::free_locals(ir_, value), has_no_type)))
    return value;
  return with_default_type(c_, value);
}

ExprId ExprChecker::share(ExprId value, std::string name, Bindings& out) {
  if (ir_[value].operands.empty() && ir_[value].as<ir::Apply>() == nullptr) return value;
  out.push_back(ir_.bind(std::move(name), value));
  return ir_.read(out.back().local, ir_[value].span);
}

ExprId ExprChecker::within(const Bindings& bindings, ExprId body) {
  const auto is_invalid = [&](const ir::Bind& bound) { return c_.is_invalid(bound.value); };
  return std::ranges::any_of(bindings, is_invalid) ? c_.invalid() : ir_.let(bindings, body);
}

void ExprChecker::bind_name(ast::Name name, ExprId value, Binder binder, Bindings& out) {
  const auto* const read = ir_[value].as<ir::LocalRef>();
  if (binder == Binder::parameter && read != nullptr) {
    // What a loop binds is named after the first pattern that takes it.
    std::string& own = ir_.locals[read->local].name;
    if (own.empty()) own = name.text;
  } else if (binder == Binder::parameter || !is_untyped_constant(c_, value)) {
    out.push_back(ir_.bind(std::string{name.text}, typed(value)));
    value = ir_.read(out.back().local);
  }
  variables_.add(name, value).is_read = binder != Binder::let;
}

void ExprChecker::bind_parts(const ast::Pattern& pattern, ExprId value, Binder binder,
                             Bindings& out) {
  const ir::Type& type = c_.type_of(value);
  ir::Exprs parts(pattern.parts.size(), c_.invalid());
  if (pattern.kind == Kind::some && type.kind == ir::TypeKind::option) {
    const Kind inner = pattern.parts[0].kind;
    if (binder == Binder::let && inner != Kind::name && inner != Kind::wildcard) {
      c_.diags.error("V53", pattern.parts[0].span, "`let some(...)` takes a name or `_`")
          .help("take it apart with a second `let`");
    } else {
      parts[0] = ir_.primitive(ir::Op::unwrap, {typed(value)}, pattern.span);
    }
  } else if (pattern.kind == Kind::tuple && type.kind == ir::TypeKind::tuple &&
             type.fields.size() == parts.size()) {
    if (ir_[value].as<ir::Construct>() != nullptr) {
      parts = ir_[value].operands;
    } else if (value = share(typed(value), "parts", out); !c_.is_invalid(value)) {
      for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = ir_.project(value, i, pattern.span);
    }
  } else if (type.kind == ir::TypeKind::unknown) {
    parts.assign(parts.size(), value);
  } else if (!c_.is_invalid(value)) {
    c_.diags.error("V76", pattern.span, "this pattern does not fit every value of {}",
                   c_.describe(ir_.type_of(value)));
  }
  for (std::size_t i = 0; i < parts.size(); ++i) bind(pattern.parts[i], parts[i], binder, out);
}

void ExprChecker::bind(const ast::Pattern& pattern, ExprId value, Binder binder, Bindings& out) {
  if (pattern.kind == Kind::name) {
    bind_name(pattern.name, value, binder, out);
  } else if (pattern.kind != Kind::wildcard) {
    const std::size_t first = variables_.size();
    bind_parts(pattern, value, binder, out);
    variables_.join(first);
  } else if (ir_[value].facts.has(ir::Facts::kFails | ir::Facts::reads_value) ||
             c_.is_invalid(value)) {
    // It is kept for its panic, or because reading `msg::value` makes a route payable.
    out.push_back(ir_.bind("unused", typed(value)));
  }
}

void ExprChecker::end_scope(std::size_t first) {
  // Probing skips parts of an expression, and the real pass follows it.
  const bool must_read = !is_probing && (place_ == Place::function || place_ == Place::route ||
                                         place_ == Place::pure_route);
  while (variables_.size() > first) {
    const Variable variable = variables_.pop();
    if (!must_read || variable.is_read || variable.shares_pattern) continue;
    // After another error, the read may be in a part that was not checked.
    if (c_.diags.error_count() != errors_before_) continue;
    c_.diags.error("V51", variable.name.span, "`{}` is never read", variable.name.text)
        .help("use it, remove it, or name it `_`");
    ++errors_before_;
  }
}

}  // namespace cambrian::check
