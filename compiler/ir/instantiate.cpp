#include "ir/instantiate.h"

namespace cambrian::ir {
namespace {

using Renaming = Map<LocalId, LocalId>;

void rename(Module& ir, LocalId& local, Renaming& renamed) {
  const LocalId fresh = ir.locals.add(ir[local]);
  renamed[local] = fresh;
  local = fresh;
}

ExprId copy(Module& ir, ExprId id, Renaming& renamed) {
  const Expr& expr = ir[id];
  ExprNode node = expr.node;
  if (auto* const read = std::get_if<LocalRef>(&node)) {
    const auto found = renamed.find(read->local);
    return found == renamed.end() ? id : ir.read(found->second, expr.span);
  }
  if (expr.operands.empty()) return id;
  if (auto* const let = std::get_if<Let>(&node)) rename(ir, let->local, renamed);
  if (auto* const fold = std::get_if<Fold>(&node)) {
    for (LocalId* const local : {&fold->accumulator, &fold->round.position, &fold->round.item}) {
      rename(ir, *local, renamed);
    }
    if (fold->round.key) rename(ir, *fold->round.key, renamed);
  }
  Exprs operands =
      map_each(expr.operands, [&](ExprId operand) { return copy(ir, operand, renamed); });
  return ir.add(std::move(node), std::move(operands), expr.type, expr.span);
}

}  // namespace

ExprId instantiate(Module& ir, const std::vector<LocalId>& parameters, const Exprs& arguments,
                   ExprId body) {
  Renaming renamed;
  std::vector<Bind> bindings;
  for (LocalId parameter : parameters) {
    rename(ir, parameter, renamed);
    bindings.push_back({.local = parameter, .value = arguments[bindings.size()]});
  }
  return ir.let(bindings, copy(ir, body, renamed));
}

}  // namespace cambrian::ir
