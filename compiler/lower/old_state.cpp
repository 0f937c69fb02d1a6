#include "lower/old_state.h"

#include "ir/instantiate.h"
#include "ir/walk.h"
#include "lower/views.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;
using ir::Op;
using Early = std::optional<ExprId>;

class OldState {
 public:
  OldState(ir::Module& ir, const Set<ir::MemberId>& transformed, bool copies, ir::Block& before)
      : ir_(ir), transformed_(transformed), copies_(copies), before_(before) {}

  void rewrite(ir::Block& block) {
    for (ir::Stmt& stmt : block) {
      span_ = stmt.span;
      if (const auto* const bound = stmt.as<ir::Bind>()) {
        // A `let` sees the state after the commit.
        later_[bound->local] = reads_old(bound->value) ? std::nullopt : early(bound->value);
      } else if (const auto* const loop = stmt.as<ir::Loop>()) {
        for (const ir::LocalId local : ir::locals_bound(loop->round)) later_[local] = std::nullopt;
        is_disturbed_ = true;
      } else if (stmt.hands_over()) {
        ir::for_each_operand(stmt, [&](ExprId& id) { id = late(id); });
        const auto* const send = stmt.as<ir::Send>();
        if (send != nullptr && send->result) later_[*send->result] = std::nullopt;
        is_disturbed_ = true;
      }
      for (ir::Block* const inner : ir::blocks_in(stmt)) rewrite(*inner);
    }
  }

 private:
  [[nodiscard]] bool reads_old(ExprId id) const {
    return std::ranges::any_of(members_read(ir_, id),
                               [&](ir::MemberId member) { return transformed_.contains(member); });
  }

  ExprId keep(ExprId value, const std::string& name) {
    if (is_stable(ir_, value)) return value;
    for (const auto& [expr, held] : kept_) {
      if (ir::same_expression(ir_, expr, value)) return held;
    }
    const ir::Bind bound = ir_.bind(name, value);
    before_.push_back({.node = bound, .span = span_});
    return kept_.emplace_back(value, ir_.read(bound.local)).second;
  }

  /// An expression for before the commit that never fails, and gives the same value as this one
  /// does at the action whenever that does not fail.
  Early early(ExprId id) {
    const ir::Expr& expr = ir_[id];
    if (const auto* const local = expr.as<ir::LocalRef>()) {
      const auto found = later_.find(local->local);
      if (found == later_.end()) return id;
      if (found->second) return keep(*found->second, ir_[local->local].name);
      return std::nullopt;
    }
    if (const auto* const read = expr.as<ir::MemberRef>()) {
      const bool is_known =
          transformed_.contains(read->member) || ir_[read->member].is_identity || !is_disturbed_;
      return is_known ? Early{id} : std::nullopt;
    }
    const bool is_opaque_call = expr.as<ir::Apply>() != nullptr &&
                                expr.facts.has(ir::Facts::kFails | ir::Facts::kReadsWorld);
    if (is_opaque_call || expr.is(Op::balance) || !ir::locals_bound(expr).empty())
      return std::nullopt;
    ir::Exprs operands;
    for (const ExprId operand : expr.operands) {
      const Early part = early(operand);
      if (!part) return part;
      operands.push_back(*part);
    }
    if (ir_.own_failures(expr) == 0) return ir::with_operands(ir_, id, std::move(operands));
    return without_panic(id, operands);
  }

  /// Any value will do where the original panics.
  Early without_panic(ExprId id, ir::Exprs operands) {
    const ir::Expr& expr = ir_[id];
    const ExprId zero = ir_.literal(expr.type, 0);
    const auto only_if = [&](Op test, ExprId a, ExprId b) {
      return ir_.branch(ir_.primitive(test, {a, b}), ir::with_operands(ir_, id, operands), zero);
    };
    if (expr.is(Op::add)) return ir_.primitive(Op::wrapping_add, operands);
    if (expr.is(Op::subtract)) return ir_.primitive(Op::wrapping_subtract, operands);
    if (expr.is(Op::multiply)) return ir_.primitive(Op::wrapping_multiply, operands);
    if (expr.is(Op::check_index)) return operands[0];
    if (expr.is(Op::index)) {
      operands[1] = keep(operands[1], "position");
      return only_if(Op::less, operands[1], ir_.primitive(Op::size, {operands[0]}));
    }
    if (expr.is(Op::unwrap)) return ir_.project(operands[0], 0);
    const ir::TypeId from = ir_.type_of(expr.operands[0]);
    if (ir_[from].number.is_signed) return std::nullopt;
    if (expr.is(Op::divide) || expr.is(Op::remainder)) {
      operands[1] = keep(operands[1], "divisor");
      return only_if(Op::unequal, operands[1], zero);
    }
    if (!expr.is(Op::convert)) return std::nullopt;
    operands[0] = keep(operands[0], "wide");
    return only_if(Op::less_equal, operands[0], ir_.literal(from, ir_.max_of(expr.type)));
  }

  /// The panics of a read whose value has been kept: those of its keys and its positions, in order.
  void add_checks(ExprId id, std::vector<ir::Bind>& checks) {
    const ir::Expr& expr = ir_[id];
    if (!expr.facts.may_fail()) return;
    add_checks(expr.operands[0], checks);
    if (expr.operands.size() < 2) return;
    ExprId check = late(expr.operands[1]);
    if (expr.is(Op::index)) {
      const ExprId whole = early(expr.operands[0]).value_or(ExprId{});
      check = ir_.primitive(Op::check_index,
                            {check, keep(ir_.primitive(Op::size, {whole}), "old_size")});
    }
    if (ir_[check].facts.may_fail()) checks.push_back(ir_.bind("unused", check));
  }

  /// The member that the expression reads a part or a property of.
  [[nodiscard]] std::optional<ir::MemberId> member_behind(ExprId id) const {
    const ir::Expr& expr = ir_[id];
    const bool observes =
        expr.is(Op::size) || expr.is(Op::map_has) || expr.as<ir::HasVariant>() != nullptr;
    const std::optional<ir::Place> place = ir::place_of(ir_, observes ? expr.operands[0] : id);
    if (!place || (copies_ && expr.as<ir::MemberRef>() == nullptr)) return std::nullopt;
    return place->member;
  }

  /// The operand as its action evaluates it.
  ExprId late(ExprId id) {
    const ir::Expr& expr = ir_[id];
    if (!reads_old(id)) return id;
    const std::optional<ir::MemberId> member = member_behind(id);
    if (const Early read = member && transformed_.contains(*member) ? early(id) : std::nullopt) {
      std::vector<ir::Bind> checks;
      add_checks(id, checks);
      return ir_.let(checks, keep(*read, "old_" + ir_[*member].name));
    }
    if (const auto* const apply = expr.as<ir::Apply>();
        apply != nullptr && reads_old(ir_[apply->function].body)) {
      const ir::Function& macro = ir_[apply->function];
      const ExprId body = ir::instantiate(ir_, macro.parameters, expr.operands, macro.body);
      return late(copies_ ? body : Views(ir_).value(body));
    }
    for (const ir::LocalId local : ir::locals_bound(expr)) {
      later_[local] = expr.as<ir::Let>() != nullptr ? early(expr.operands[0]) : std::nullopt;
    }
    return ir::with_operands(
        ir_, id, map_each(expr.operands, [&](ExprId operand) { return late(operand); }));
  }

  ir::Module& ir_;
  const Set<ir::MemberId>& transformed_;
  bool copies_;
  ir::Block& before_;
  Span span_;
  /// The locals that are bound after the commit, each with its early form if it has one.
  Map<ir::LocalId, Early> later_;
  std::vector<std::pair<ExprId, ExprId>> kept_;
  bool is_disturbed_ = false;  ///< Other code may have run since the commit.
};

}  // namespace

bool any_hands_over(const ir::Block& block) {
  bool found = false;
  ir::walk(block, [&](const ir::Stmt& stmt) { found = found || stmt.hands_over(); });
  return found;
}

void keep_old_state(ir::Module& ir, const Set<ir::MemberId>& transformed, bool copies,
                    ir::Block& actions, ir::Block& before) {
  if (any_hands_over(actions) && !transformed.empty())
    OldState(ir, transformed, copies, before).rewrite(actions);
}

}  // namespace cambrian::lower
