#include "lower/dispatch.h"

#include "ir/abi.h"
#include "ir/reach.h"
#include "ir/walk.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;
using ir::RouteId;
using ir::TypeKind;
using Role = ir::Route::Role;

void find_twins(ir::Module& ir) {
  Map<std::string, ir::SignalId> first;
  for (const ir::SignalId id : ir.signals.ids()) {
    std::string key = (ir[id].is_event ? "event " : "error ") + ir::signature(ir, id);
    for (const ir::Field& field : ir[id].fields) key += field.indexed ? 'i' : '-';
    ir.signals[id].twin = first.try_emplace(key, id).first->second;
  }
}

/// Whether every consumer holds values of the two types in the same way.
bool are_alike(const ir::Module& ir, ir::TypeId a, ir::TypeId b) {
  const TypeKind kind = ir[a].kind;
  if (a == b || kind != ir[b].kind) return a == b;
  const bool is_anonymous =
      kind == TypeKind::vector || kind == TypeKind::tuple || kind == TypeKind::option;
  return kind == TypeKind::address ||
         (is_anonymous &&
          std::ranges::equal(ir[a].parts(), ir[b].parts(),
                             [&](ir::TypeId x, ir::TypeId y) { return are_alike(ir, x, y); }));
}

bool passes_directly(const ir::Module& ir, RouteId called, RouteId answering) {
  const ir::Route& caller = ir[called];
  const ir::Route& callee = ir[answering];
  const auto alike = [&](ir::TypeId a, ir::TypeId b) { return are_alike(ir, a, b); };
  return std::ranges::equal(ir.types_of(caller.parameters), ir.types_of(callee.parameters),
                            alike) &&
         (!caller.result || (callee.result && alike(*caller.result, *callee.result) &&
                             ir::spreads_result(ir, called) == ir::spreads_result(ir, answering)));
}

/// The routes that something dispatches on.
Set<RouteId> routes_called(const ir::Module& ir) {
  Set<RouteId> called;
  for (const RouteId id : ir.routes.ids()) {
    ir::walk(ir[id].body, [&](const ir::Stmt& stmt) {
      if (const auto* const send = stmt.as<ir::Send>()) called.insert(send->route);
    });
  }
  const auto scan = [&](const ir::Case& test) {
    for (const ir::Step* const step : ir::all_steps(test)) {
      const auto* const call = step->as<ir::Call>();
      if (call != nullptr && call->route && !ir.is_instance(call->destination))
        called.insert(*call->route);
    }
    for (const ExprId root : ir::roots_of(test)) {
      if (!ir[root].facts.has(ir::Facts::reverts)) continue;
      ir::walk(ir, root, [&](const ir::Expr& expr) {
        const auto* const query = expr.as<ir::Query>();
        if (query != nullptr && !ir.is_instance(expr.operands[0])) called.insert(query->route);
      });
    }
  };
  std::ranges::for_each(ir.tests, scan);
  std::ranges::for_each(ir.theorems, scan);
  return called;
}

void find_answers(ir::Module& ir, const Set<RouteId>& called) {
  Map<std::string, std::vector<RouteId>> by_selector;
  std::vector<ir::EntityId> with_special_routes;
  for (const ir::EntityId entity : ir.own_entities()) {
    for (const std::vector<RouteId>* const routes : {&ir[entity].routes, &ir[entity].getters}) {
      for (const RouteId id : *routes)
        by_selector[ir::selector(ir::signature(ir, id))].push_back(id);
    }
    if (ir[entity].receive || ir[entity].fallback) with_special_routes.push_back(entity);
  }
  for (const RouteId id : called) {
    std::vector<RouteId> answering;
    if (ir[id].role == Role::ordinary) answering = by_selector[ir::selector(ir::signature(ir, id))];
    for (const ir::EntityId entity : with_special_routes) {
      const auto is_own = [&](RouteId other) { return ir[other].owner == entity; };
      const bool receives = ir[id].role == Role::receive && ir[entity].receive;
      const std::optional<RouteId> special = receives ? ir[entity].receive : ir[entity].fallback;
      if (special && std::ranges::none_of(answering, is_own)) answering.push_back(*special);
    }
    ir.routes[id].answers = map_each(answering, [&](RouteId other) {
      return ir::Answer{.route = other, .is_direct = passes_directly(ir, id, other)};
    });
  }
}

/// The routes that a statement may run.
std::vector<RouteId> routes_run(const ir::Module& ir, const ir::Stmt& stmt) {
  std::vector<RouteId> routes;
  if (const auto* const invoke = stmt.as<ir::Invoke>()) routes.push_back(invoke->route);
  if (const auto* const send = stmt.as<ir::Send>()) {
    routes =
        map_each(ir[send->route].answers, [](const ir::Answer& answer) { return answer.route; });
  }
  if (const auto* const transfer = stmt.as<ir::Transfer>()) {
    for (const ir::EntityId entity : ir.own_entities())
      append(routes, ir::transfer_targets(ir, entity, *transfer));
  }
  if (const auto* const deploy = stmt.as<ir::Deploy>();
      deploy != nullptr && ir[deploy->entity].init) {
    routes.push_back(ir[deploy->entity].init.value_or(RouteId{}));
  }
  return routes;
}

void bound_depths(ir::Module& ir) {
  struct Edge {
    RouteId from;
    std::vector<RouteId> to;
    unsigned levels;
  };
  std::vector<Edge> edges;
  for (const RouteId id : ir.routes.ids()) {
    if (!ir[id].calls_out) continue;
    ir::walk(ir[id].body, [&](const ir::Stmt& stmt) {
      if (stmt.hands_over()) {
        edges.push_back(
            {.from = id, .to = routes_run(ir, stmt), .levels = stmt.calls_out() ? 1U : 0U});
      }
    });
  }
  std::vector<unsigned> depths(ir.routes.size(), 1);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Edge& edge : edges) {
      unsigned below = 1;
      for (const RouteId callee : edge.to) below = std::max(below, depths[index_of(callee)]);
      const unsigned depth = std::min(below + edge.levels, ir::kDeepestCall + 1);
      if (depth <= depths[index_of(edge.from)]) continue;
      depths[index_of(edge.from)] = depth;
      has_grown = true;
    }
  }
  for (const RouteId id : ir.routes.ids())
    ir.routes[id].may_nest_too_deep = depths[index_of(id)] > ir::kDeepestCall;
}

/// When a statement is what a static call forbids, if it can be.
std::optional<ExprId> is_allowed(ir::Module& ir, const ir::Stmt& stmt) {
  const ExprId is_free =
      ir.primitive(ir::Op::logical_not, {ir.context(ir::ContextField::is_static, ir::kBool)});
  std::optional<ExprId> value;
  if (const auto* const send = stmt.as<ir::Send>()) value = send->value;
  if (const auto* const transfer = stmt.as<ir::Transfer>()) value = transfer->value;
  if (value && !ir[*value].is_zero()) {
    return ir.primitive(ir::Op::logical_or,
                        {is_free, ir.primitive(ir::Op::equal, {*value, ir.literal(ir::kU256, 0)})});
  }
  const auto* const write = stmt.as<ir::Write>();
  const bool changes = write != nullptr
                           ? write->value.has_value()
                           : ir::place_changed(stmt) != nullptr || stmt.as<ir::Emit>() != nullptr ||
                                 stmt.as<ir::Deploy>() != nullptr;
  return changes ? std::optional{is_free} : std::nullopt;
}

ir::Block with_static_checks(ir::Module& ir, ir::Block block) {
  ir::Block out;
  for (ir::Stmt& stmt : block) {
    for (ir::Block* const inner : ir::blocks_in(stmt))
      *inner = with_static_checks(ir, std::move(*inner));
    if (is_allowed(ir, stmt)) {
      // A panic in an operand comes first.
      ir::for_each_operand(stmt, [&](ExprId& id) {
        if (!ir[id].facts.may_fail()) return;
        const ir::Bind bound = ir.bind("operand", id);
        out.push_back({.node = bound, .span = stmt.span});
        id = ir.read(bound.local);
      });
      out.push_back({.node = ir::Require{.condition = is_allowed(ir, stmt).value_or(ExprId{}),
                                         .failure = {.kind = ir::Failure::Kind::static_change}},
                     .span = stmt.span});
      ir.has_static_conflicts = true;
    }
    out.push_back(std::move(stmt));
  }
  return out;
}

/// A route that is declared read-only may be answered by one that is not.
void guard_static_calls(ir::Module& ir, const Set<RouteId>& called) {
  Set<RouteId> reached;
  for (const RouteId id : called) {
    for (const ir::Answer& answer :
         ir[id].is_read_only() ? ir[id].answers : std::vector<ir::Answer>{}) {
      reached.insert(answer.route);
    }
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    ir::Route& route = ir.routes[reached.values()[next]];
    ir::walk(route.body, [&](const ir::Stmt& stmt) {
      if (stmt.as<ir::Deploy>() != nullptr) return;
      for (const RouteId callee : routes_run(ir, stmt)) reached.insert(callee);
    });
    if (!route.is_read_only()) route.body = with_static_checks(ir, std::move(route.body));
  }
}

}  // namespace

void link_calls(ir::Module& ir) {
  find_twins(ir);
  const Set<RouteId> called = routes_called(ir);
  if (!called.empty()) find_answers(ir, called);
  bound_depths(ir);
  guard_static_calls(ir, called);
}

}  // namespace cambrian::lower
