#include "check/route_parts.h"
#include "ir/walk.h"

namespace cambrian::check {
namespace {

/// The address that an alternative admits. Empty if it admits none.
std::optional<ExprId> admitted(Context& c, ExprChecker& checker, ir::EntityId owner,
                               const ast::Origin& origin) {
  const Slot address{.type = ir::kAddress, .code = "V76"};
  const std::string_view name = origin.name.text;
  if (!origin.arguments) {
    const Table<ir::MemberId>& members = c.namespaces[owner].members;
    if (const ir::MemberId* const member = find_in(members, name)) {
      return coerce(c, c.ir.add(ir::MemberRef{*member}, {}, c.ir[*member].type, origin.name.span),
                    address);
    }
    Diagnostic& error = c.diags.error("V8", origin.name.span, "there is no member `{}`", name);
    error.suggest(name, names_in(members));
    if (c.entities.contains(name))
      error.help(fmt::format("an instance is written `{}(...)`", name));
    return c.invalid();
  }
  const ir::EntityId* const entity = find_in(c.entities, name);
  if (entity != nullptr && c.ir[*entity].is_extern) {
    const auto given = checker.arguments(*origin.arguments, {ir::kAddress}, origin.name,
                                         {.count = "V33", .type = "V76"});
    return given ? given->front() : c.invalid();
  }
  if (entity != nullptr) {
    const CallCodes codes{.count = "V33", .type = "V76"};
    return coerce(c, checker.address_of(*entity, *origin.arguments, origin.name, codes), address);
  }
  const bool has_address = origin.arguments->size() == 1;
  c.diags
      .warning(
          "W24", origin.name.span, "there is no entity `{}`, so {}", name,
          has_address ? "its argument is taken as the sender's address" : "no sender matches this")
      .suggest(name, names_in(c.entities));
  if (!has_address) return std::nullopt;
  return checker.check(origin.arguments->front(), address);
}

bool same_failure(const ir::Module& ir, const ir::Failure& a, const ir::Failure& b) {
  return a.kind == b.kind && a.code == b.code && a.error == b.error &&
         ir::same_expressions(ir, a.arguments, b.arguments);
}

}  // namespace

void check_from(RouteContext& r, ir::Block& guards) {
  Context& c = r.c;
  ExprChecker& checker = r.checker;
  const std::vector<ast::Origin>& origins = r.syntax.origins;
  if (origins.empty()) return;
  const Span span = origins.front().span.to(origins.back().span);
  std::optional<ExprId> matches;
  std::optional<ir::Failure> failure;
  for (const ast::Origin& origin : origins) {
    if (origin.options) {
      c.diags.warning("W25", *origin.options,
                      "options on a `from` are for TVM chains and have no effect here");
    }
    if (const auto address = admitted(c, checker, r.entity(), origin)) {
      const ExprId sender = c.ir.context(ir::ContextField::sender, ir::kAddress, origin.span);
      const ExprId test = c.ir.primitive(ir::Op::equal, {sender, *address}, origin.span);
      matches = matches ? c.ir.primitive(ir::Op::logical_or, {*matches, test}, span) : test;
    }
    if (!origin.failure) continue;
    const ir::Failure thrown = checker.failure(*origin.failure);
    if (failure && !same_failure(c.ir, *failure, thrown)) {
      c.diags.error("V60", origin.failure->span,
                    "the alternatives of one `from` must throw the same thing");
    }
    failure = thrown;
  }
  const ExprId skipped = c.ir.context(ir::ContextField::skips_from, ir::kBool, span);
  const ExprId condition = c.ir.primitive(
      ir::Op::logical_or, {skipped, matches.value_or(c.ir.truth(false, span))}, span);
  guards.push_back({.node = ir::Require{.condition = condition,
                                        .failure = failure.value_or(
                                            ir::Failure{.kind = ir::Failure::Kind::wrong_sender})},
                    .span = span});
}

void check_where(RouteContext& r, const std::vector<ast::Guard>& written, Code code,
                 ir::Block& guards) {
  ExprChecker& checker = r.checker;
  checker.captures = {.names = &r.capture_names, .code = code};
  for (const ast::Guard& guard : written) {
    const ExprId condition = checker.check(guard.condition, {.type = ir::kBool, .code = "V76"});
    guards.push_back(
        {.node = ir::Require{.condition = condition, .failure = checker.failure(guard.failure)},
         .span = guard.condition->span});
  }
  checker.captures.reset();
}

}  // namespace cambrian::check
