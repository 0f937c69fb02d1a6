#include "lower/commit.h"

#include "ir/walk.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;
using ir::Op;
using Kind = View::Kind;

ExprId negation(ir::Module& ir, ExprId id) {
  const ir::Expr& expr = ir[id];
  if (expr.is(Op::logical_not)) return expr.operands[0];
  if (expr.is_comparison())
    return ir.primitive(opposite(expr.as<ir::Primitive>()->op), expr.operands, expr.span);
  return ir.primitive(Op::logical_not, {id}, expr.span);
}

}  // namespace

Set<ir::MemberId> members_read(const ir::Module& ir, ExprId root) {
  Set<ir::MemberId> members;
  if (!ir[root].facts.has(ir::Facts::reads_state)) return members;
  for (const ExprId body : ir::with_function_bodies(ir, {root})) {
    ir::walk(ir, body, [&](const ir::Expr& expr) {
      if (const auto* const read = expr.as<ir::MemberRef>()) members.insert(read->member);
    });
  }
  return members;
}

Commit::Commit(ir::Module& ir, MapViews& views, ir::MemberId member, Span span, bool is_empty)
    : ir_(ir),
      views_(views),
      member_(member),
      span_(span),
      is_empty_(is_empty),
      stored_(views.whole(ir.add(ir::MemberRef{member}, {}, ir[member].type, span))) {}

void Commit::flush(ir::Block& out) {
  for (const ir::Bind& bound : prelude_.bindings) out.push_back({.node = bound, .span = span_});
  prelude_.bindings.clear();
}

/// Whether the member can hold the local's value while `rest` runs: nothing there needs its old
/// one.
bool Commit::can_hold(ir::LocalId local, ExprId rest) const {
  if (ir_[local].type != stored_->type || !ir_.is_map(stored_->type)) return false;
  const auto is_other_map = [&](ir::LocalId other) {
    return other != local && ir_.is_map(ir_[other].type);
  };
  return !members_read(ir_, rest).contains(member_) &&
         std::ranges::none_of(ir::free_locals(ir_, rest), is_other_map);
}

void Commit::at_once(ExprId result, ir::Block& out) {
  const ir::Expr& expr = ir_[result];
  if (const auto* const let = expr.as<ir::Let>()) {
    if (can_hold(let->local, expr.operands[1])) {
      at_once(expr.operands[0], out);
      views_.define(let->local, stored_);
    } else {
      views_.define(let->local, views_.view(expr.operands[0], prelude_, ir_[let->local].name));
      flush(out);
    }
    at_once(expr.operands[1], out);
  } else if (expr.as<ir::Branch>() != nullptr && ir_.is_map(expr.type)) {
    const ExprId condition = views_.value(expr.operands[0]);
    ir::Block then;
    ir::Block otherwise;
    Commit(*this).at_once(expr.operands[1], then);
    Commit(*this).at_once(expr.operands[2], otherwise);
    add_if(condition, std::move(then), std::move(otherwise), out);
    prelude_.known.clear();
    is_empty_ = false;
  } else {
    store(result, out);
  }
}

void Commit::store(ExprId result, ir::Block& out) {
  ir::Block stores;
  plan(views_.view(result, prelude_, "value"), stored_, {.member = member_}, stores);
  // A lone write takes its value directly, as a person would write it.
  auto* const write = stores.size() == 1 ? std::get_if<ir::Write>(&stores[0].node) : nullptr;
  if (write != nullptr && write->value && !prelude_.bindings.empty()) {
    const ir::Bind last = prelude_.bindings.back();
    const auto reads_last = [&](ExprId id) {
      return ir::free_locals(ir_, id).contains(last.local);
    };
    if (ir_[*write->value].node == ir::ExprNode{ir::LocalRef{last.local}} &&
        std::ranges::none_of(write->place.keys, reads_last)) {
      write->value = last.value;
      prelude_.bindings.pop_back();
      if (ir::same_expression(ir_, last.value, stored_->expr)) stores.clear();
    }
  }
  flush(out);
  append(out, stores);
  prelude_.known.clear();
  is_empty_ = is_empty_ && stores.empty();
}

const View* Commit::deferred(ExprId result, ir::Block& out, ir::Block& stores) {
  const View* const view = views_.view(result, prelude_, "next_" + ir_[member_].name);
  plan(view, stored_, {.member = member_}, stores);
  flush(out);
  return view;
}

/// Adds the statements that change the place from `current` to `view`.
void Commit::plan(const View* view, const View* current, const ir::Place& place,
                  ir::Block& stores) {
  const bool stays_empty =
      is_empty_ && place.keys.empty() && view->kind == Kind::whole && ir_[view->expr].is_zero();
  if (stays_empty || views_.same(view, current)) return;
  if (view->kind == Kind::insert) {
    plan(view->base, current, place, stores);
    ir::Place entry = place;
    entry.keys.push_back(view->expr);
    plan_entry(view->other, views_.entry(view->base, view->expr), entry, stores);
  } else if (view->kind == Kind::remove) {
    plan(view->base, current, place, stores);
    stores.push_back({.node = ir::Erase{.place = place, .key = view->expr}, .span = span_});
  } else if (view->kind == Kind::choice) {
    const auto branch = [&](const View* chosen) {
      ir::Block block;
      place.keys.empty() ? plan(chosen, current, place, block)
                         : plan_entry(chosen, current, place, block);
      return block;
    };
    ir::Block then = branch(view->base);
    add_if(view->expr, std::move(then), branch(view->other), stores);
  } else {
    stores.push_back(
        {.node = ir::Write{.place = place, .value = views_.snapshot(view, prelude_, "copy")},
         .span = span_});
  }
}

/// The same for an inserted key, which becomes present even if its value stays.
void Commit::plan_entry(const View* view, const View* current, const ir::Place& place,
                        ir::Block& stores) {
  const std::size_t before = stores.size();
  plan(view, current, place, stores);
  if (stores.size() == before) stores.push_back({.node = ir::Write{.place = place}, .span = span_});
}

void Commit::add_if(ExprId condition, ir::Block then, ir::Block otherwise, ir::Block& out) {
  if (then.empty()) {
    condition = negation(ir_, condition);
    std::swap(then, otherwise);
  }
  if (then.empty() && !ir_[condition].facts.may_fail()) return;
  out.push_back({.node = ir::If{.condition = condition,
                                .then = std::move(then),
                                .otherwise = std::move(otherwise)},
                 .span = span_});
}

}  // namespace cambrian::lower
