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

  template <class Id>
  void one(Id& id) const {
    if constexpr (requires { *id; }) {
      if (id) visit(*id);
    } else {
      visit(id);
    }
  }

  template <class Node>
  void operator()(Node& node) const {
    if constexpr (requires { node.place; }) {
      for (auto& selector : node.place.path) {
        if (selector.kind != Selector::Kind::field) visit(selector.operand);
      }
    }
    if constexpr (requires { node.key; }) visit(node.key);
    if constexpr (requires { node.condition; }) visit(node.condition);
    if constexpr (requires { node.source; }) visit(node.source);
    if constexpr (requires { node.destination; }) one(node.destination);
    if constexpr (requires { node.sender; }) visit(node.sender);
    if constexpr (requires { node.value; }) one(node.value);
    if constexpr (requires { node.data; }) one(node.data);
    if constexpr (requires { node.arguments; }) each(node.arguments);
    if constexpr (requires { node.failure; }) each(node.failure.arguments);
    if constexpr (requires { node.logs; }) std::ranges::for_each(node.logs, *this);
    if constexpr (requires { node.patterns; }) std::ranges::for_each(node.patterns, *this);
    if constexpr (requires { node.range; }) {
      if (node.range) {
        visit(node.range->low);
        visit(node.range->high);
      }
      one(node.among);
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

std::vector<LocalId> locals_bound(const Round& round) {
  std::vector<LocalId> locals{round.position, round.item};
  if (round.key) locals.push_back(*round.key);
  return locals;
}

std::vector<LocalId> locals_bound(const Expr& expr) {
  if (const auto* const let = expr.as<Let>()) return {let->local};
  const auto* const fold = expr.as<Fold>();
  if (fold == nullptr) return {};
  std::vector<LocalId> locals = locals_bound(fold->round);
  locals.push_back(fold->accumulator);
  return locals;
}

Set<LocalId> free_locals(const Module& ir, ExprId root) {
  Set<LocalId> bound;
  Set<LocalId> free;
  walk(ir, root, [&](const Expr& expr) {
    for (const LocalId local : locals_bound(expr)) bound.insert(local);
    const auto* const read = expr.as<LocalRef>();
    if (read != nullptr && !bound.contains(read->local)) free.insert(read->local);
  });
  return free;
}

std::vector<LocalId> locals_bound(const Steps& steps) {
  std::vector<LocalId> locals;
  for (const Step& step : steps) {
    if (const auto* const draw = step.as<Draw>()) locals.push_back(draw->local);
    if (const auto* const bind = step.as<Bind>()) locals.push_back(bind->local);
    if (const auto* const call = step.as<Call>(); call != nullptr && call->result) {
      locals.push_back(*call->result);
    }
  }
  return locals;
}

std::vector<LocalId> locals_of(const std::vector<Input>& inputs) {
  return map_each(inputs, [](const Input& input) { return input.local; });
}

Set<LocalId> free_locals(const Module& ir, const Exprs& roots) {
  Set<LocalId> read;
  for (const ExprId root : roots) {
    for (const LocalId local : free_locals(ir, root)) read.insert(local);
  }
  return read;
}

bool same_expression(const Module& ir, ExprId a, ExprId b) {
  return a == b || (ir[a].node == ir[b].node && ir[a].type == ir[b].type &&
                    same_expressions(ir, ir[a].operands, ir[b].operands));
}

bool same_expressions(const Module& ir, const Exprs& a, const Exprs& b) {
  return std::ranges::equal(a, b, [&](ExprId x, ExprId y) { return same_expression(ir, x, y); });
}

bool same_selector(const Module& ir, const Selector& a, const Selector& b) {
  return a.kind == Selector::Kind::field
             ? b.kind == a.kind && a.field == b.field
             : b.kind == a.kind && same_expression(ir, a.operand, b.operand);
}

bool same_place(const Module& ir, const Place& a, const Place& b) {
  const auto same = [&](const Selector& x, const Selector& y) { return same_selector(ir, x, y); };
  return a.member == b.member && std::ranges::equal(a.path, b.path, same) &&
         (a.instance && b.instance ? same_expression(ir, *a.instance, *b.instance)
                                   : a.instance == b.instance);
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

std::vector<Block*> blocks_in(Stmt& stmt) {
  if (auto* const choice = std::get_if<If>(&stmt.node)) return {&choice->then, &choice->otherwise};
  if (auto* const loop = std::get_if<Loop>(&stmt.node)) return {&loop->body};
  return {};
}

void walk(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for (const Stmt& stmt : block) {
    visit(stmt);
    if (const auto* const choice = stmt.as<If>()) {
      walk(choice->then, visit);
      walk(choice->otherwise, visit);
    } else if (const auto* const loop = stmt.as<Loop>()) {
      walk(loop->body, visit);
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

std::vector<const Step*> all_steps(const Case& body) {
  std::vector<const Step*> all;
  const auto add = [&](const Steps& steps) {
    for (const Step& step : steps) all.push_back(&step);
  };
  add(body.steps);
  for (const Action& action : body.actions) add(action.steps);
  add(body.checks);
  return all;
}

Exprs roots_of(const Steps& steps) {
  Exprs roots;
  for (const Step& step : steps) append(roots, operands_of(step));
  return roots;
}

Exprs roots_of(const Case& body) {
  Exprs roots;
  for (const Step* const step : all_steps(body)) append(roots, operands_of(*step));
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

std::optional<Selector> selector_of(const Module& ir, const Expr& expr) {
  using Kind = Selector::Kind;
  if (const auto* const project = expr.as<Project>()) {
    return Selector{.kind = Kind::field, .field = project->field};
  }
  if (expr.is(Op::map_get)) return Selector{.kind = Kind::key, .operand = expr.operands[1]};
  if (!expr.is(Op::index) || ir.type_of(expr.operands[0]) == kBytes) return std::nullopt;
  return Selector{.kind = Kind::index, .operand = expr.operands[1]};
}

std::optional<Place> place_of(const Module& ir, ExprId id) {
  const Expr& expr = ir[id];
  if (const auto* const read = expr.as<MemberRef>()) {
    return Place{
        .member = read->member,
        .instance = expr.operands.empty() ? std::nullopt : std::optional{expr.operands[0]}};
  }
  const std::optional<Selector> selector = selector_of(ir, expr);
  if (!selector) return std::nullopt;
  std::optional<Place> place = place_of(ir, expr.operands[0]);
  if (place) place->path.push_back(*selector);
  return place;
}

const Place* place_changed(const Stmt& stmt) {
  if (const auto* const write = stmt.as<Write>()) return &write->place;
  if (const auto* const erase = stmt.as<Erase>()) return &erase->place;
  return stmt.as<Push>() == nullptr ? nullptr : &stmt.as<Push>()->place;
}

}  // namespace cambrian::ir
