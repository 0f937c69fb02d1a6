#include "solidity/guards.h"

#include "ir/walk.h"

namespace cambrian::solidity {
namespace {

using ir::ExprId;
using ir::Op;

bool runs_other_code(const ir::Stmt& stmt) {
  return stmt.calls_out() || stmt.as<ir::Invoke>() != nullptr;
}

bool may_change(const ir::Stmt& stmt, ir::MemberId member) {
  const ir::Place* const changed = ir::place_changed(stmt);
  return runs_other_code(stmt) || (changed != nullptr && changed->member == member);
}

/// The member in which it reads a word, if no other state and no failure has a say in which.
std::optional<ir::MemberId> member_loaded(const ir::Module& ir, ExprId id) {
  const std::optional<ir::Place> place = ir::place_of(ir, id);
  if (!place || !ir[ir.type_of(id)].is_word() || ir[place->member].is_identity ||
      ir[id].facts.may_fail()) {
    return std::nullopt;
  }
  const bool is_fixed = std::ranges::all_of(place->path, [&](const ir::Selector& selector) {
    if (selector.kind == ir::Selector::Kind::field) return true;
    const ir::Expr& key = ir[selector.operand];
    return key.as<ir::LocalRef>() != nullptr || ir.known_word(selector.operand) ||
           key.node == ir::ExprNode{ir::ContextRef{ir::ContextField::sender}};
  });
  return is_fixed ? std::optional{place->member} : std::nullopt;
}

bool mentions(const ir::Module& ir, ExprId root, ExprId part) {
  return ir[root].facts.has(ir::Facts::reads_state) &&
         (ir::same_expression(ir, root, part) ||
          std::ranges::any_of(ir[root].operands,
                              [&](ExprId operand) { return mentions(ir, operand, part); }));
}

}  // namespace

bool Guards::is_read_again(ExprId read, std::span<const ir::Stmt> later) const {
  const ir::MemberId member = *member_loaded(ir_, read);
  for (const ir::Stmt& stmt : later) {
    // The arguments of a failure are seldom evaluated.
    const auto* const require = stmt.as<ir::Require>();
    const ir::Exprs roots =
        require != nullptr ? ir::Exprs{require->condition} : ir::operands_of(stmt);
    if (std::ranges::any_of(roots, [&](ExprId root) { return mentions(ir_, root, read); }))
      return true;
    if (may_change(stmt, member)) break;
  }
  return false;
}

void Guards::before(std::span<const ir::Stmt> rest) {
  // A later round of a loop sees what an earlier one changed.
  if (const auto* const loop = rest[0].as<ir::Loop>())
    ir::walk(loop->body, [&](const ir::Stmt& stmt) { forget_changes(stmt); });
  const auto* const require = rest[0].as<ir::Require>();
  if (require == nullptr || !ir_[require->condition].is_comparison()) return;
  for (const ExprId side : ir_[require->condition].operands) {
    const std::optional<ir::MemberId> member = member_loaded(ir_, side);
    if (!member || body_.recall(side) || !is_read_again(side, rest.subspan(1))) continue;
    body_.remember(side, body_.held(side, "old_" + ir_[*member].name));
    loaded_at_[side] = level_;
  }
}

void Guards::after(const ir::Stmt& stmt) {
  if (const auto* const require = stmt.as<ir::Require>()) learn(ir_[require->condition]);
  if (const auto* const bind = stmt.as<ir::Bind>()) {
    // A second name for a variable shares what is known of the first.
    const std::optional<std::string> first = variable_of(bind->value);
    for (std::size_t i = orders_.size(); first && body_.is_read(bind->local) && i-- > 0;) {
      if (orders_[i].greater == *first)
        orders_.push_back({orders_[i].lesser, body_.local(bind->local).text, level_});
    }
  }
  forget_changes(stmt);
}

void Guards::forget_changes(const ir::Stmt& stmt) {
  body_.forget([&](ExprId read) { return may_change(stmt, *member_loaded(ir_, read)); });
}

void Guards::leave() {
  body_.forget([&](ExprId read) { return loaded_at_.at(read) == level_; });
  std::erase_if(orders_, [&](const Order& order) { return order.level == level_; });
  --level_;
}

std::optional<std::string> Guards::variable_of(ExprId id) const {
  if (const auto* const local = ir_[id].as<ir::LocalRef>()) return body_.local(local->local).text;
  const std::optional<Code> loaded = body_.recall(id);
  return loaded ? std::optional{loaded->text} : std::nullopt;
}

void Guards::learn(const ir::Expr& condition) {
  const bool rises = condition.is(Op::less) || condition.is(Op::less_equal);
  if (!rises && !condition.is(Op::greater) && !condition.is(Op::greater_equal)) return;
  const std::optional<std::string> lesser = variable_of(condition.operands[rises ? 0 : 1]);
  const std::optional<std::string> greater = variable_of(condition.operands[rises ? 1 : 0]);
  if (lesser && greater) orders_.push_back({*lesser, *greater, level_});
}

bool Guards::rules_out_overflow(const ir::Expr& value) const {
  if (!value.is(Op::subtract) || ir_[value.type].number.is_signed) return false;
  return std::ranges::any_of(orders_, [&](const Order& order) {
    return variable_of(value.operands[0]) == order.greater &&
           variable_of(value.operands[1]) == order.lesser;
  });
}

}  // namespace cambrian::solidity
