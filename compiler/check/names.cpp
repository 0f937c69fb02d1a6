#include <array>

#include "check/expressions.h"
#include "ir/world.h"

namespace cambrian::check {
namespace {

using ir::ContextField;

struct ContextName {
  std::string_view name;
  ContextField field;
  TypeId type;
};
constexpr auto kContextNames = std::to_array<ContextName>({
    {"msg::sender", ContextField::sender, ir::kAddress},
    {"msg::value", ContextField::value, ir::kU256},
    {"sys::now", ContextField::timestamp, ir::kU256},
    {"sys::timestamp", ContextField::timestamp, ir::kU256},
    {"msg::timestamp", ContextField::timestamp, ir::kU256},
    {"msg::createdAt", ContextField::timestamp, ir::kU256},
    {"sys::block_number", ContextField::block_number, ir::kU256},
    {"sys::logicaltime", ContextField::block_number, ir::kU256},
    {"msg::logicaltime", ContextField::block_number, ir::kU256},
    {"sys::address", ContextField::self, ir::kAddress},
    {"sys::balance", ContextField::self, ir::kAddress},
    {"sys::origin", ContextField::origin, ir::kAddress},
    {"sys::coinbase", ContextField::coinbase, ir::kAddress},
    {"sys::chainid", ContextField::chain_id, ir::kU256},
    {"sys::basefee", ContextField::base_fee, ir::kU256},
    {"sys::blobbasefee", ContextField::blob_base_fee, ir::kU256},
    {"sys::gas_left", ContextField::gas_left, ir::kU256},
    {"sys::gasprice", ContextField::gas_price, ir::kU256},
    {"sys::prevrandao", ContextField::prevrandao, ir::kU256},
    {"sys::rnd_seed", ContextField::prevrandao, ir::kU256},
});

struct TvmName {
  std::string_view name;
  Code code;
};
constexpr auto kTvmNames = std::to_array<TvmName>({
    {"msg::pubkey", "E03"},
    {"msg::currencies", "E04"},
    {"msg::body", "E13"},
    {"sys::pubkey", "E14"},
    {"sys::seqno", "E14"},
});

void report_unknown_context(Context& c, const std::string& name, Span span) {
  const auto* const tvm = std::ranges::find(kTvmNames, name, &TvmName::name);
  if (tvm != kTvmNames.end()) {
    c.diags.error(tvm->code, span, "`{}` exists only on TVM chains", name);
  } else {
    c.diags.error("V8", span, "there is no `{}`", name)
        .suggest(name,
                 map_each(kContextNames, [](const ContextName& known) { return known.name; }));
  }
}

}  // namespace

bool ExprChecker::allow_impure(Span span) {
  const auto refuse_in = [&](Code code, std::string_view place) {
    c_.diags.error(code, span, "{} cannot read `{}`", place, c_.sources.excerpt(span));
    return false;
  };
  switch (place_) {
    case Place::constant: return refuse_in("V7", "a constant");
    case Place::function: return refuse_in("V4", "a `pure fn`");
    case Place::pure_route: return refuse_in("V11", "a `pure` route");
    default: return true;
  }
}

void ExprChecker::use_subject(Span span) {
  test.has_used_subject = true;
  if (!test.awaits_subject) return;
  c_.diags.error("T50", span, "this uses the subject before its init call has succeeded")
      .help("move it below the call of the init route");
  test.awaits_subject = false;
}

const Namespace* ExprChecker::space_named(std::string_view name) const {
  if (const auto* const library = find_in(c_.libraries, name)) return *library;
  const ir::EntityId* const entity = find_in(c_.entities, name);
  return entity == nullptr ? nullptr : &c_.namespaces[*entity];
}

const Namespace* ExprChecker::named_space(const ast::Expr* expr) {
  const auto* const path = std::get_if<ast::Path>(&expr->node);
  if (path == nullptr || path->names.size() != 1) return nullptr;
  const std::string_view name = path->names[0].text;
  const bool is_value = variables_.find(name) != nullptr || home_.members.contains(name) ||
                        home_.constants.contains(name);
  return is_value ? nullptr : space_named(name);
}

bool ExprChecker::lacks_instance(const ast::Expr* expr) {
  const auto* const path = std::get_if<ast::Path>(&expr->node);
  if (place_ != Place::test || test.subject || path == nullptr || path->names.size() != 1)
    return false;
  const std::string_view name = path->names[0].text;
  const auto declares = [&](const auto& entry) {
    const Namespace& names = c_.namespaces[entry.second];
    return names.members.contains(name) || names.constants.contains(name);
  };
  if (variables_.find(name) != nullptr || std::ranges::any_of(c_.entities, declares)) return false;
  c_.diags.error("I9", expr->span, "there is no instance `{}`", name)
      .suggest(name, variables_.names());
  return true;
}

ExprId ExprChecker::on(const ast::Path& e, Span span) {
  const ast::Name first = e.names[0];
  if (e.names.size() == 1) return simple_name(first);
  if (first.text == "gosh") {
    c_.diags.error("E15", span, "`gosh::` values exist only on TVM chains");
    return c_.invalid();
  }
  if (e.names.size() > 2) return unknown_name({.text = c_.sources.text(span), .span = span});
  if (first.text == "msg" || first.text == "sys")
    return context_field(first.text, e.names[1], span);
  return type_constant(first, e.names[1], span);
}

ExprId ExprChecker::member_read(ir::MemberId member, Span span) {
  if (!allow_impure(span)) return c_.invalid();
  if (place_ != Place::test) return ir_.add(ir::MemberRef{member}, {}, ir_[member].type, span);
  if (!test.subject) {
    c_.diags.error("I11", span, "`{}` needs the name of its instance", ir_[member].name)
        .help(fmt::format("write `instance.{}`", ir_[member].name));
    return c_.invalid();
  }
  use_subject(span);
  return ir_.add(ir::MemberRef{member}, {*test.subject}, ir_[member].type, span);
}

ExprId ExprChecker::constant_read(ir::ConstantId id, Span span) {
  c_.constants[id].is_used = true;
  if (!check_constant(c_, id, span)) return c_.invalid();
  return ir_.add(ir::ConstantRef{id}, {}, ir_[id].type, span);
}

ExprId ExprChecker::simple_name(ast::Name name) {
  const bool means_member = test.member_at == name.span;
  Variable* const variable = means_member ? nullptr : variables_.find(name.text);
  const ir::MemberId* const member = find_in(home_.members, name.text);
  const ir::ConstantId* const constant = find_in(home_.constants, name.text);
  if (test.name && !means_member) {
    const bool is_taken = variable != nullptr || member != nullptr || constant != nullptr;
    if (const std::optional<ExprId> answered = test.name(name, is_taken)) return *answered;
  }
  if (variable != nullptr) {
    variable->is_read = true;
    if (const auto known = integer_constant(c_, variable->value);
        known && c_.ir.type_of(variable->value) == ir::kUntyped) {
      return untyped_constant(c_, *known, name.span);
    }
    const ir::Expr& value = ir_[variable->value];
    return ir_.add(value.node, value.operands, value.type, name.span);
  }
  if (member != nullptr) return member_read(*member, name.span);
  if (constant != nullptr) return constant_read(*constant, name.span);
  if (home_.entity && place_ != Place::test) return unknown_name(name);
  // Outside the entities, and in a test, a constant is seen if only one entity has it.
  std::vector<ir::ConstantId> others;
  for (const auto& [other, entity] : c_.entities) {
    const Namespace& names = c_.namespaces[entity];
    if (const auto* const found = find_in(names.constants, name.text)) others.push_back(*found);
    const ir::MemberId* const elsewhere = find_in(names.members, name.text);
    if (elsewhere != nullptr && !test.subject) return member_read(*elsewhere, name.span);
  }
  return others.size() == 1 ? constant_read(others[0], name.span) : unknown_name(name);
}

ExprId ExprChecker::unknown_name(ast::Name name) {
  if (captures && captures->names->contains(name.text)) {
    c_.diags.error(captures->code, name.span, "no earlier phase binds the `var` `{}`", name.text)
        .help("capture it in one phase, outside any `if`, and read it in a later one");
    return c_.invalid();
  }
  if (variables_.has_ended(name.text)) {
    c_.diags.error("V44", name.span, "`{}` is bound only inside an earlier branch or block",
                   name.text);
    return c_.invalid();
  }
  std::vector<std::string_view> known = variables_.names();
  append(known, names_in(home_.members));
  append(known, names_in(home_.constants));
  Diagnostic& error =
      c_.diags.error("V8", name.span, "there is nothing named `{}` here", name.text);
  if (place_ == Place::transform) {
    error.help("a transform sees its route's arguments only by the names in its own parentheses");
  }
  error.suggest(name.text, known);
  return c_.invalid();
}

ExprId ExprChecker::inner_constant(const Namespace& names, ast::Name space, ast::Name item,
                                   Span span) {
  if (const auto* const constant = find_in(names.constants, item.text)) {
    return constant_read(*constant, span);
  }
  c_.diags.error("V8", item.span, "`{}` has no constant `{}`", space.text, item.text)
      .suggest(item.text, names_in(names.constants));
  return c_.invalid();
}

ExprId ExprChecker::trace_accessor(ast::Name accessor, const ast::Exprs* given, Span span) {
  if (test.trace) return test.trace(accessor, given, span);
  c_.diags.error("I16", span, "`trace::` exists only in an invariant's `assume` and `check`");
  return c_.invalid();
}

ExprId ExprChecker::type_constant(ast::Name type, ast::Name item, Span span) {
  const std::optional<TypeId> found = find_type(c_, type, home_);
  if (!found) {
    if (const Namespace* const names = space_named(type.text))
      return inner_constant(*names, type, item, span);
    if (type.text == "trace") return trace_accessor(item, nullptr, span);
    std::vector<std::string_view> known = names_in(c_.top.types);
    append(known, names_in(home_.types));
    append(known, names_in(c_.libraries));
    append(known, std::array{"msg", "sys"});
    c_.diags.error("V8", type.span, "there is no type or namespace `{}`", type.text)
        .suggest(type.text, known);
    return c_.invalid();
  }
  if (const std::optional<ExprId> built = variant(*found, item, nullptr, span)) return *built;
  const ir::Type& info = ir_[ir_.unboxed(*found)];
  std::vector<std::string_view> known =
      map_each(info.variants, [](const ir::Variant& each) { return std::string_view{each.name}; });
  if (info.kind == ir::TypeKind::integer) {
    known = {"MIN", "MAX"};
    if (item.text == "MIN") return ir_.literal(*found, info.number.min(), span);
    if (item.text == "MAX") return ir_.literal(*found, info.number.max(), span);
  }
  c_.diags.error("V8", item.span, "`{}` has no `{}`", type.text, item.text)
      .suggest(item.text, known);
  return c_.invalid();
}

ExprId ExprChecker::context_field(std::string_view space, ast::Name field, Span span) {
  const std::string name = fmt::format("{}::{}", space, field.text);
  const bool is_direction = name == "msg::int" || name == "msg::ext";
  const auto* const known = std::ranges::find(kContextNames, name, &ContextName::name);
  if (known == kContextNames.end() && !is_direction) {
    report_unknown_context(c_, name, span);
    return c_.invalid();
  }
  if (!allow_impure(span)) return c_.invalid();
  if (is_direction) return ir_.truth(name == "msg::ext", span);
  if (name == "sys::balance" && place_ == Place::test && !test.subject) {
    c_.diags.error("I11", span, "with several instances, `sys::balance` is not that of any one")
        .help("write `evm::balance(a)`, with the name of an instance");
    return c_.invalid();
  }
  if (name == "sys::balance") {
    return ir_.primitive(ir::Op::balance, {ir_.context(known->field, known->type, span)}, span);
  }
  if (name != "sys::address" || !home_.entity) return ir_.context(known->field, known->type, span);
  if (place_ == Place::test) return ir_.literal(ir::kAddress, ir::kTester, span);
  return ir_.context(known->field, ir_.types.address_of(*home_.entity), span);
}

ExprId ExprChecker::on(const ast::NextValue& e, Span span) {
  if (!next_value) {
    c_.diags.error("V43", span, "`^{}` can be read only in a transform", e.member.text)
        .help(fmt::format("in an action, `{}` already has its new value", e.member.text));
    return c_.invalid();
  }
  const Table<ir::MemberId>& members = home_.members;
  if (const auto* const member = find_in(members, e.member.text)) return next_value(*member, span);
  c_.diags.error("V3", span, "there is no member `{}`", e.member.text)
      .suggest(e.member.text, names_in(members));
  return c_.invalid();
}

}  // namespace cambrian::check
