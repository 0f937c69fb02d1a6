#include "cli/prove_search.h"
#include "ir/reach.h"
#include "ir/walk.h"

namespace cambrian::cli {
namespace {

using ir::Op;

bool holds_address(const ir::Module& ir, ir::TypeId type) {
  const std::vector<ir::TypeId> parts = ir[type].parts();
  return ir[type].kind == ir::TypeKind::address ||
         (ir[type].kind != ir::TypeKind::boxed &&
          std::ranges::any_of(parts, [&](ir::TypeId part) { return holds_address(ir, part); }));
}

/// Whether the result depends on more than which addresses are equal.
bool reads_address_as_number(const ir::Module& ir, const ir::Expr& expr) {
  const bool orders = expr.is_comparison() && !expr.is(Op::equal) && !expr.is(Op::unequal);
  const bool converts =
      expr.is(Op::convert) && ir[expr.type].is_word() && !holds_address(ir, expr.type);
  return (orders || converts || expr.is(Op::encode) || expr.is(Op::pack)) &&
         std::ranges::any_of(expr.operands, [&](ir::ExprId id) {
           return holds_address(ir, ir.type_of(id)) && !ir.known_word(id);
         });
}

/// Whether the address of an instance can become a value, and some address is read as a number.
bool depends_on_instance_addresses(const ir::Module& ir, const ir::Case& theorem,
                                   const ir::Reach& reach) {
  // The call data that `expect effects` compares is the same on both sides.
  Set<ir::ExprId> patterns;
  bool escapes =
      std::ranges::any_of(reach.routes, [&](ir::RouteId id) { return ir[id].calls_out; });
  for (const ir::Step& step : theorem.steps) {
    const ir::Exprs operands = ir::operands_of(step);
    if (step.as<ir::ExpectEffects>() != nullptr) patterns.insert(operands.begin(), operands.end());
    if (const auto* const call = step.as<ir::Call>()) {
      escapes |=
          std::ranges::any_of(call->arguments, [&](ir::ExprId id) { return ir.is_instance(id); });
    }
  }
  bool is_read = false;
  for (const ir::ExprId root : reach.roots) {
    if (patterns.contains(root)) continue;
    ir::walk(ir, root, [&](const ir::Expr& expr) {
      const bool is_use = expr.as<ir::MemberRef>() != nullptr || expr.as<ir::Query>() != nullptr;
      const auto is_instance = [&](ir::ExprId id) { return ir.is_instance(id); };
      escapes |= expr.as<ir::AddressOf>() != nullptr ||
                 expr.node == ir::ExprNode{ir::ContextRef{ir::ContextField::self}} ||
                 std::any_of(expr.operands.begin() + (is_use && !expr.operands.empty() ? 1 : 0),
                             expr.operands.end(), is_instance);
      is_read |= reads_address_as_number(ir, expr);
    });
  }
  return escapes && is_read;
}

}  // namespace

std::vector<std::string> assumptions_of(const ir::Module& ir, const Proof& proof) {
  const ir::Theorem& theorem = ir.theorems[proof.theorem];
  const ir::Reach reach = ir::reach_of(ir, theorem);
  Set<std::string> found;
  for (const ir::RouteId route : reach.routes) {
    ir::walk(ir[route].body, [&](const ir::Stmt& stmt) {
      const auto* const send = stmt.as<ir::Send>();
      if (send != nullptr && ir[ir[send->route].owner.value()].is_extern) {
        found.insert(fmt::format("no unknown code answers a send to `{}`",
                                 ir[ir[send->route].owner.value()].name));
      }
      const auto* const transfer = stmt.as<ir::Transfer>();
      if (transfer != nullptr && !ir.known_word(transfer->destination)) {
        found.insert("no unknown code receives a transfer");
      }
    });
  }
  if (depends_on_instance_addresses(ir, theorem, reach)) {
    found.insert("instance addresses order and hash as in the model");
  }
  for (const std::string& action : proof.idle_actions) {
    found.insert(fmt::format("it is intended that `{}` was never seen to complete", action));
  }
  return {found.begin(), found.end()};
}

}  // namespace cambrian::cli
