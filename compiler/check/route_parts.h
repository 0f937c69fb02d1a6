#pragma once

#include "check/expressions.h"

/// The parts of a route that are checked in files of their own.
namespace cambrian::check {

/// A `var` that stands outside any branch, and so reaches the transforms of later phases.
struct Capture {
  ast::Name name;
  ExprId value;
  std::size_t phase;
};

/// A route while it is being checked.
struct RouteContext {
  Context& c;
  ir::RouteId id;
  const ast::Route& syntax;
  ExprChecker checker;
  std::size_t phase = 0;
  Set<std::string_view> capture_names;  ///< Of every `var` in the route.
  std::vector<Capture> captures;

  [[nodiscard]] ir::EntityId entity() const { return c.ir[id].owner.value_or(ir::EntityId{}); }
  /// Reports an effect in a route that promises none.
  [[nodiscard]] bool allow_effect(Span span, std::string_view verb) const;
};

using Statement = std::optional<decltype(ir::Stmt::node)>;

// transforms.cpp

/// Gives each route the transforms that name it.
void gather_transforms(Context& c, ir::EntityId entity);
/// Adds each transform to its phase, in order of evaluation.
void check_transforms(RouteContext& r, checked::Route& route);

// actions.cpp

Set<std::string_view> names_captured(const ast::Route& route);
/// Leaves the bindings of `acts` in scope.
ir::Block check_actions(RouteContext& r, const ast::Acts& acts);

// outgoing.cpp. Each is empty after an error.

/// A send or a transfer. It does not bring a `var` into scope.
Statement check_send(RouteContext& r, const ast::Send& act, Span span);
Statement check_deploy(RouteContext& r, const ast::Deploy& act, Span span);
Statement check_invoke(RouteContext& r, const ast::CallAct& act, Span span);
void warn_of_repeated_deployments(Context& c, const checked::Route& route);

// guards.cpp

void check_from(RouteContext& r, ir::Block& guards);
/// `code` is for a `var` that is not yet bound.
void check_where(RouteContext& r, const std::vector<ast::Guard>& written, Code code,
                 ir::Block& guards);

}  // namespace cambrian::check
