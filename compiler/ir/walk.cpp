#include "ir/walk.h"

namespace cambrian::ir {
namespace {

/// Lists the operands of every kind of statement and step, const or not.
template <class Visit>
struct OperandVisitor {
  const Visit& visit;

  template <class Ids>
  void each(Ids& ids) const {
    for (auto& id : ids) visit(id);
  }

  template <class Node>
  void operator()(Node& node) const {
    if constexpr (requires { node.place; }) each(node.place.keys);
    if constexpr (requires { node.key; }) visit(node.key);
    if constexpr (requires { node.condition; }) visit(node.condition);
    if constexpr (requires { node.sender; }) visit(node.sender);
    if constexpr (requires { *node.value; }) {
      if (node.value) visit(*node.value);
    } else if constexpr (requires { node.value; }) {
      visit(node.value);
    }
    if constexpr (requires { node.arguments; }) each(node.arguments);
    if constexpr (requires { node.failure; }) each(node.failure.arguments);
    if constexpr (requires { node.logs; }) {
      for (auto& log : node.logs) each(log.arguments);
    }
    if constexpr (requires { node.range; }) {
      if (node.range) {
        visit(node.range->low);
        visit(node.range->high);
      }
      each(node.likely_keys);
    }
  }
};

template <class Holder, class Visit>
void visit_operands(Holder& holder, const Visit& visit) {
  std::visit(OperandVisitor<Visit>{visit}, holder.node);
}

template <class Holder>
Exprs list_operands(const Holder& holder) {
  Exprs operands;
  visit_operands(holder, [&](ExprId id) { operands.push_back(id); });
  return operands;
}

void add_functions(const Module& ir, ExprId root, Set<FunctionId>& found) {
  walk(ir, root, [&](const Expr& expr) {
    const auto* const apply = expr.as<Apply>();
    if (apply == nullptr || found.contains(apply->function)) return;
    add_functions(ir, ir[apply->function].body, found);
    found.insert(apply->function);
  });
}

}  // namespace

void walk(const Module& ir, ExprId root, const std::function<void(const Expr&)>& visit) {
  visit(ir[root]);
  for (const ExprId operand : ir[root].operands) walk(ir, operand, visit);
}

Set<LocalId> free_locals(const Module& ir, ExprId root) {
  Set<LocalId> bound;
  Set<LocalId> free;
  walk(ir, root, [&](const Expr& expr) {
    if (const auto* const let = expr.as<Let>()) bound.insert(let->local);
    const auto* const read = expr.as<LocalRef>();
    if (read != nullptr && !bound.contains(read->local)) free.insert(read->local);
  });
  return free;
}

bool same_expression(const Module& ir, ExprId a, ExprId b) {
  return a == b || (ir[a].node == ir[b].node && ir[a].type == ir[b].type &&
                    same_expressions(ir, ir[a].operands, ir[b].operands));
}

bool same_expressions(const Module& ir, const Exprs& a, const Exprs& b) {
  return std::ranges::equal(a, b, [&](ExprId x, ExprId y) { return same_expression(ir, x, y); });
}

ExprId with_operands(Module& ir, ExprId id, Exprs operands) {
  const Expr& expr = ir[id];
  if (operands == expr.operands) return id;
  return ir.add(expr.node, std::move(operands), expr.type, expr.span);
}

ExprId rewrite(Module& ir, ExprId root,
               const std::function<std::optional<ExprId>(ExprId)>& replace) {
  if (const auto replaced = replace(root)) return *replaced;
  return with_operands(
      ir, root, map_each(ir[root].operands, [&](ExprId id) { return rewrite(ir, id, replace); }));
}

void walk(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt& stmt : block) {
    visit(stmt);
    if (const auto* const choice = stmt.as<If>()) {
      walk(choice->then, visit);
      walk(choice->otherwise, visit);
    }
  }
}

void for_each_operand(Stmt& stmt, const std::function<void(ExprId&)>& visit) {
  visit_operands(stmt, visit);
}
void for_each_operand(Step& step, const std::function<void(ExprId&)>& visit) {
  visit_operands(step, visit);
}
Exprs operands_of(const Stmt& stmt) { return list_operands(stmt); }
Exprs operands_of(const Step& step) { return list_operands(step); }

Exprs roots_of(const Block& block) {
  Exprs roots;
  walk(block, [&](const Stmt& stmt) { append(roots, operands_of(stmt)); });
  return roots;
}

Exprs roots_of(const Case& body) {
  Exprs roots;
  for (const Step& step : body.steps) append(roots, operands_of(step));
  return roots;
}

std::vector<FunctionId> functions_reached(const Module& ir, const Exprs& roots) {
  Set<FunctionId> found;
  for (const ExprId root : roots) add_functions(ir, root, found);
  return {found.begin(), found.end()};
}

Exprs with_function_bodies(const Module& ir, Exprs roots) {
  for (const FunctionId id : functions_reached(ir, roots)) roots.push_back(ir[id].body);
  return roots;
}

Reach reach_of(const Module& ir, const Case& test) {
  Reach reach{.roots = roots_of(test)};
  const auto add_route = [&](std::optional<RouteId> route) {
    if (route && reach.routes.insert(*route).second) append(reach.roots, roots_of(ir[*route].body));
  };
  add_route(ir[test.subject].init);
  for (const MemberId member : ir[test.subject].members) {
    if (const std::optional<ExprId> initial = ir[member].initial) reach.roots.push_back(*initial);
  }
  for (const Step& step : test.steps) {
    if (const auto* const call = step.as<Call>()) add_route(call->route);
  }
  for (std::size_t next = 0; next < reach.roots.size(); ++next) {
    walk(ir, reach.roots[next], [&](const Expr& expr) {
      if (const auto* const query = expr.as<Query>()) add_route(query->route);
      const auto* const apply = expr.as<Apply>();
      if (apply != nullptr && reach.functions.insert(apply->function).second) {
        reach.roots.push_back(ir[apply->function].body);
      }
    });
  }
  return reach;
}

std::optional<Place> place_of(const Module& ir, ExprId id) {
  const Expr& expr = ir[id];
  if (const auto* const read = expr.as<MemberRef>()) return Place{.member = read->member};
  if (!expr.is(Op::map_get)) return std::nullopt;
  std::optional<Place> place = place_of(ir, expr.operands[0]);
  if (place) place->keys.push_back(expr.operands[1]);
  return place;
}

}  // namespace cambrian::ir
