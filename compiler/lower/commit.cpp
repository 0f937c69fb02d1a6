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

/// A fold from nothing, such as `collect`, is no change of what is stored.
bool builds_anew(const ir::Module& ir, ExprId initial) {
  return ir[initial].is_zero() && ir[ir.type_of(initial)].kind == ir::TypeKind::vector;
}

ir::Place below(ir::Place place, const ir::Selector& selector) {
  place.path.push_back(selector);
  return place;
}

/// The value of a `Write` or a `Push`, or null.
ExprId* value_stored(ir::Stmt& stmt) {
  if (auto* const push = std::get_if<ir::Push>(&stmt.node)) return &push->value;
  auto* const write = std::get_if<ir::Write>(&stmt.node);
  return write != nullptr && write->value ? &*write->value : nullptr;
}

}  // namespace

Commit::Commit(ir::Module& ir, Views& views, ir::MemberId member, Span span, bool is_default)
    : ir_(ir),
      views_(views),
      member_(member),
      span_(span),
      is_default_(is_default),
      stored_(views.whole(ir.add(ir::MemberRef{member}, {}, ir[member].type, span))) {}

/// Whether the member can hold the local's value while `rest` runs: nothing there needs its old
/// one.
bool Commit::can_hold(ir::LocalId local, ExprId rest) {
  return ir_[local].type == stored_->type && ir_[stored_->type].holds_collection &&
         has_parts(ir_[stored_->type]) && !views_.reads(rest, member_, local);
}

void Commit::note_stores() {
  prelude_.known.clear();
  is_default_ = false;
}

void Commit::at_once(ExprId result, ir::Block& out) {
  result = views_.expanded(result);
  const ir::Expr& expr = ir_[result];
  const auto* const fold = expr.as<ir::Fold>();
  if (const auto* const let = expr.as<ir::Let>()) {
    if (can_hold(let->local, expr.operands[1])) {
      at_once(expr.operands[0], out);
      views_.define(let->local, stored_);
    } else {
      views_.define(let->local, views_.view(expr.operands[0], prelude_, ir_[let->local].name));
      prelude_.flush(out, span_);
    }
    at_once(expr.operands[1], out);
  } else if (expr.as<ir::Branch>() != nullptr && has_parts(ir_[expr.type])) {
    const ExprId condition = views_.value(expr.operands[0]);
    ir::Block then;
    ir::Block otherwise;
    Commit(*this).at_once(expr.operands[1], then);
    Commit(*this).at_once(expr.operands[2], otherwise);
    add_if(condition, std::move(then), std::move(otherwise), out);
    note_stores();
  } else if (fold != nullptr && ir_.known_word(expr.operands[2]) &&
             can_hold(fold->accumulator, expr.operands[3]) && !builds_anew(ir_, expr.operands[1])) {
    loop(*fold, expr.operands, out);
  } else {
    store(result, out);
  }
}

/// The member itself serves as the accumulator.
void Commit::loop(const ir::Fold& fold, const ir::Exprs& operands, ir::Block& out) {
  ir::Loop rounds{
      .source = views_.source(operands[0], prelude_, views_.reads(operands[0], member_)),
      .round = fold.round};
  prelude_.flush(out, span_);
  at_once(operands[1], out);
  note_stores();
  views_.define(fold.accumulator, stored_);
  Commit(*this).at_once(operands[3], rounds.body);
  out.push_back({.node = std::move(rounds), .span = span_});
}

void Commit::store(ExprId result, ir::Block& out) {
  ir::Block stores;
  plan(views_.view(result, prelude_, "value"), stored_, {.member = member_}, stores);
  // A lone store takes its value directly, as a person would write it.
  ExprId* const value = stores.size() == 1 ? value_stored(stores[0]) : nullptr;
  if (value != nullptr && !prelude_.bindings.empty()) {
    const ir::Bind last = prelude_.bindings.back();
    const auto reads_last = [&](ExprId id) {
      return ir::free_locals(ir_, id).contains(last.local);
    };
    if (ir_[*value].node == ir::ExprNode{ir::LocalRef{last.local}} &&
        std::ranges::count_if(ir::operands_of(stores[0]), reads_last) == 1) {
      *value = last.value;
      prelude_.bindings.pop_back();
      if (ir::place_changed(stores[0])->path.empty() && stores[0].as<ir::Write>() != nullptr &&
          ir::same_expression(ir_, last.value, stored_->expr)) {
        stores.clear();
      }
    }
  }
  prelude_.flush(out, span_);
  append(out, stores);
  if (!stores.empty()) note_stores();
  prelude_.known.clear();
}

const View* Commit::deferred(ExprId result, ir::Block& out, ir::Block& stores) {
  const View* const view = views_.view(result, prelude_, "next_" + ir_[member_].name);
  plan(view, stored_, {.member = member_}, stores);
  prelude_.flush(out, span_);
  return view;
}

/// Adds the statements that change the place from `current` to `view`.
void Commit::plan(const View* view, const View* current, const ir::Place& place,
                  ir::Block& stores) {
  const bool stays_default =
      is_default_ && place.path.empty() && view->kind == Kind::whole && ir_[view->expr].is_zero();
  if (stays_default || views_.same(view, current)) return;
  const auto add = [&](decltype(ir::Stmt::node) node) {
    stores.push_back({.node = std::move(node), .span = span_});
  };
  const auto branch = [&](bool holds) {
    const Guarded guarded(ir_, prelude_, view->expr, holds);
    ir::Block block;
    plan_entry(holds ? view->base : view->other, current, place, block);
    return block;
  };
  switch (view->kind) {
    case Kind::change: plan_changes(view, current, place, stores); break;
    case Kind::remove:
      plan(view->base, current, place, stores);
      add(ir::Erase{.place = place, .key = view->selector.operand});
      break;
    case Kind::push:
      plan(view->base, current, place, stores);
      add(ir::Push{.place = place, .value = views_.snapshot(view->other, prelude_, "value")});
      break;
    case Kind::construct:
      for (std::size_t i = 0; i < view->fields.size(); ++i) {
        const ir::Selector field{.kind = ir::Selector::Kind::field, .field = i};
        plan(view->fields[i], views_.part(current, field), below(place, field), stores);
      }
      break;
    case Kind::choice: {
      ir::Block then = branch(true);
      add_if(view->expr, std::move(then), branch(false), stores);
      break;
    }
    case Kind::whole:
    case Kind::part:
      add(ir::Write{.place = place, .value = views_.snapshot(view, prelude_, "copy")});
  }
}

bool Commit::builds_on(const View* view, const View* original) const {
  const auto does = [&](const View* inner) {
    return inner != nullptr && builds_on(inner, original);
  };
  return views_.same(view, original) || does(view->base) ||
         (view->kind == Kind::choice && does(view->other)) ||
         std::ranges::any_of(view->fields, does);
}

/// The same for a run of changes. In `m.set(a, x).set(b, m[b].push(y))` the last one needs `m[b]`
/// as it was. To spare a copy of that, an earlier change is left out where its key is `b` too.
void Commit::plan_changes(const View* view, const View* current, const ir::Place& place,
                          ir::Block& stores) {
  std::vector<const View*> changes;
  const View* root = view;
  for (; root->kind == Kind::change && !views_.same(root, current); root = root->base)
    changes.push_back(root);
  std::ranges::reverse(changes);
  plan(root, current, place, stores);
  const auto needs_original = [&](const View* change) {
    return change->selector.kind != ir::Selector::Kind::field &&
           ir_[change->other->type].holds_collection &&
           builds_on(change->other, views_.part(root, change->selector));
  };
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const ir::Selector& selector = changes[i]->selector;
    std::optional<ExprId> counts;
    for (const View* const later : std::span{changes}.subspan(i + 1)) {
      if (!needs_original(later)) continue;
      const ExprId differs =
          ir_.primitive(Op::unequal, {selector.operand, later->selector.operand}, span_);
      counts = counts ? ir_.primitive(Op::logical_and, {*counts, differs}, span_) : differs;
    }
    ir::Block then;
    plan_entry(changes[i]->other,
               views_.part(needs_original(changes[i]) ? root : changes[i]->base, selector),
               below(place, selector), counts ? then : stores);
    if (!counts) continue;
    // The key still takes its place before those in between.
    ir::Block otherwise;
    if (i + 2 < changes.size()) plan_entry(root, root, below(place, selector), otherwise);
    add_if(*counts, std::move(then), std::move(otherwise), stores);
  }
}

/// The same where the keys on the way must become present, even if the value stays.
void Commit::plan_entry(const View* view, const View* current, ir::Place place, ir::Block& stores) {
  const std::size_t before = stores.size();
  plan(view, current, place, stores);
  while (!place.path.empty() && place.path.back().kind != ir::Selector::Kind::key)
    place.path.pop_back();
  if (stores.size() > before || place.path.empty()) return;
  stores.push_back({.node = ir::Write{.place = std::move(place)}, .span = span_});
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
