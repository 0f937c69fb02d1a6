#include "lower/map_views.h"

#include "ir/walk.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;
using ir::Op;
using Kind = View::Kind;

/// Reads of a view grow with it, and branches can double it. A larger one is built for real.
constexpr std::size_t kLargestView = 64;

}  // namespace

bool is_stable(const ir::Module& ir, ExprId id) {
  const ir::Expr& expr = ir[id];
  if (expr.is(Op::convert)) return !expr.facts.may_fail() && is_stable(ir, expr.operands[0]);
  return ir.known_word(id) || expr.as<ir::LocalRef>() != nullptr ||
         expr.as<ir::ContextRef>() != nullptr;
}

const View* MapViews::make(View view) {
  for (const View* const part : {view.base, view.other})
    view.size += part == nullptr ? 0 : part->size;
  return &views_.emplace_back(view);
}

const View* MapViews::whole(ExprId id) {
  return make({.kind = Kind::whole, .type = ir_.type_of(id), .expr = id});
}

const View* MapViews::entry(const View* map, ExprId key) {
  return make({.kind = Kind::entry, .type = ir_[map->type].value, .expr = key, .base = map});
}

const View* MapViews::choice(ExprId condition, const View* then, const View* otherwise) {
  if (same(then, otherwise)) return then;
  return make({.kind = Kind::choice,
               .type = then->type,
               .expr = condition,
               .base = then,
               .other = otherwise});
}

bool MapViews::same(const View* a, const View* b) const {
  if (a == b) return true;
  if (a->kind != b->kind || !ir::same_expression(ir_, a->expr, b->expr)) return false;
  return a->kind == Kind::whole || (a->kind == Kind::entry && same(a->base, b->base));
}

ExprId MapViews::hold(ExprId lowered, Prelude& prelude, const std::string& name) {
  if (is_stable(ir_, lowered)) return lowered;
  for (const auto& [expr, held] : prelude.known) {
    if (ir::same_expression(ir_, expr, lowered)) return held;
  }
  const bool needs_guard = prelude.guard && ir_[lowered].facts.may_fail();
  prelude.bindings.push_back(ir_.bind(
      name, needs_guard ? ir_.branch(*prelude.guard, lowered, ir_.literal(ir_.type_of(lowered), 0))
                        : lowered));
  prelude.known.emplace_back(lowered, ir_.read(prelude.bindings.back().local));
  return prelude.known.back().second;
}

ExprId MapViews::snapshot(const View* view, Prelude& prelude, const std::string& name) {
  return hold(build(view), prelude, name);
}

ExprId MapViews::key_of(const ir::Expr& expr, Prelude& prelude) {
  return hold(value(expr.operands[1]), prelude, "key");
}

const View* MapViews::view(ExprId id, Prelude& prelude, const std::string& name) {
  if (!ir_.is_map(ir_.type_of(id))) return whole(hold(value(id), prelude, name));
  const View* const map = map_view(id, prelude, name);
  return map->size <= kLargestView ? map : whole(snapshot(map, prelude, name));
}

const View* MapViews::map_view(ExprId id, Prelude& prelude, const std::string& name) {
  const ir::Expr& expr = ir_[id];
  if (const auto* const local = expr.as<ir::LocalRef>()) {
    const auto found = locals_.find(local->local);
    return found == locals_.end() ? whole(id) : found->second;
  }
  if (const auto* const let = expr.as<ir::Let>()) {
    define(let->local, view(expr.operands[0], prelude, ir_[let->local].name));
    return view(expr.operands[1], prelude, name);
  }
  if (expr.as<ir::Branch>() != nullptr) return branch_view(expr, prelude, name);
  if (expr.as<ir::Apply>() != nullptr) return whole(hold(value(id), prelude, name));
  if (expr.operands.empty()) return whole(id);
  const View* const base = view(expr.operands[0], prelude, name);
  const ExprId key = key_of(expr, prelude);
  if (expr.is(Op::map_get)) return entry(base, key);
  if (expr.is(Op::map_remove))
    return make({.kind = Kind::remove, .type = expr.type, .expr = key, .base = base});
  const View* const inserted = view(expr.operands[2], prelude, "value");
  return make(
      {.kind = Kind::insert, .type = expr.type, .expr = key, .base = base, .other = inserted});
}

const View* MapViews::branch_view(const ir::Expr& expr, Prelude& prelude, const std::string& name) {
  const ExprId condition = hold(value(expr.operands[0]), prelude, "condition");
  const auto guarded = [&](ExprId taken, ExprId result) {
    const std::optional<ExprId> outer = prelude.guard;
    const std::size_t known = prelude.known.size();
    prelude.guard = outer ? ir_.primitive(Op::logical_and, {*outer, taken}) : taken;
    const View* const map = view(result, prelude, name);
    prelude.guard = outer;
    prelude.known.resize(known);
    return map;
  };
  const View* const then = guarded(condition, expr.operands[1]);
  return choice(condition, then,
                guarded(ir_.primitive(Op::logical_not, {condition}), expr.operands[2]));
}

/// Whether a map is read as it stands, with no change to see through.
bool MapViews::is_plain(ExprId map) const {
  const ir::Expr& expr = ir_[map];
  if (expr.is(Op::map_get)) return is_plain(expr.operands[0]);
  const auto* const local = expr.as<ir::LocalRef>();
  if (local == nullptr) return expr.as<ir::MemberRef>() != nullptr;
  const auto found = locals_.find(local->local);
  return found == locals_.end() || found->second->kind == Kind::whole;
}

ExprId MapViews::value(ExprId id) {
  const ir::Expr& expr = ir_[id];
  if (const auto* const local = expr.as<ir::LocalRef>()) {
    const auto found = locals_.find(local->local);
    return found == locals_.end() ? id : build(found->second);
  }
  const bool takes_map = !expr.operands.empty() && ir_.is_map(ir_.type_of(expr.operands[0]));
  if (const auto* const let = expr.as<ir::Let>();
      let != nullptr && (takes_map || is_stable(ir_, expr.operands[0]))) {
    Prelude prelude;
    define(let->local, view(expr.operands[0], prelude, ir_[let->local].name));
    const ExprId body = value(expr.operands[1]);
    return ir_.let(prelude.bindings, body);
  }
  const bool reads_map = expr.is(Op::map_get) || expr.is(Op::map_has) || expr.is(Op::map_size);
  if (reads_map && !is_plain(expr.operands[0])) return read(expr);
  return ir::with_operands(ir_, id,
                           map_each(expr.operands, [&](ExprId operand) { return value(operand); }));
}

ExprId MapViews::read(const ir::Expr& expr) {
  Prelude prelude;
  const View* const map = view(expr.operands[0], prelude, "map");
  ExprId result{};
  if (expr.is(Op::map_size)) {
    result = size(map);
  } else {
    const ExprId key = key_of(expr, prelude);
    result = build(expr.is(Op::map_has) ? has(map, key) : lookup(map, key));
  }
  return ir_.let(prelude.bindings, result);
}

/// `then` if `key` is the one that `change` inserts or removes.
const View* MapViews::when_key_is(ExprId key, const View* change, const View* then,
                                  const View* otherwise) {
  if (ir::same_expression(ir_, key, change->expr)) return then;
  const std::optional<Word> a = ir_.known_word(key);
  const std::optional<Word> b = ir_.known_word(change->expr);
  if (a && b) return *a == *b ? then : otherwise;
  return choice(ir_.primitive(Op::equal, {key, change->expr}), then, otherwise);
}

const View* MapViews::lookup(const View* map, ExprId key) {
  const auto absent = [&] { return whole(ir_.literal(ir_[map->type].value, 0)); };
  switch (map->kind) {
    case Kind::entry: return lookup(lookup(map->base, map->expr), key);
    case Kind::insert: return when_key_is(key, map, map->other, lookup(map->base, key));
    case Kind::remove: return when_key_is(key, map, absent(), lookup(map->base, key));
    case Kind::choice: return choice(map->expr, lookup(map->base, key), lookup(map->other, key));
    case Kind::whole: break;
  }
  return ir_[map->expr].is_zero() ? absent() : whole(ir_.primitive(Op::map_get, {map->expr, key}));
}

const View* MapViews::has(const View* map, ExprId key) {
  const auto truth = [&](bool holds) { return whole(ir_.literal(ir::kBool, holds ? 1 : 0)); };
  switch (map->kind) {
    case Kind::entry: return has(lookup(map->base, map->expr), key);
    case Kind::insert: return when_key_is(key, map, truth(true), has(map->base, key));
    case Kind::remove: return when_key_is(key, map, truth(false), has(map->base, key));
    case Kind::choice: return choice(map->expr, has(map->base, key), has(map->other, key));
    case Kind::whole: break;
  }
  return ir_[map->expr].is_zero() ? truth(false)
                                  : whole(ir_.primitive(Op::map_has, {map->expr, key}));
}

ExprId MapViews::size(const View* map) {
  switch (map->kind) {
    case Kind::whole:
      return ir_[map->expr].is_zero() ? ir_.literal(ir::kU256, 0)
                                      : ir_.primitive(Op::map_size, {map->expr});
    case Kind::entry: return size(lookup(map->base, map->expr));
    case Kind::choice: return ir_.branch(map->expr, size(map->base), size(map->other));
    case Kind::insert:
    case Kind::remove: break;
  }
  const bool grows = map->kind == Kind::insert;
  const ExprId change =
      ir_.branch(build(has(map->base, map->expr)), ir_.literal(ir::kU256, grows ? 0 : 1),
                 ir_.literal(ir::kU256, grows ? 1 : 0));
  // It cannot overflow, and lowering must not make code that cannot fail look as if it could.
  return ir_.primitive(grows ? Op::wrapping_add : Op::wrapping_subtract, {size(map->base), change});
}

ExprId MapViews::build(const View* view) {
  switch (view->kind) {
    case Kind::entry: return build(lookup(view->base, view->expr));
    case Kind::insert:
      return ir_.primitive(Op::map_insert, {build(view->base), view->expr, build(view->other)});
    case Kind::remove: return ir_.primitive(Op::map_remove, {build(view->base), view->expr});
    case Kind::choice: return ir_.branch(view->expr, build(view->base), build(view->other));
    case Kind::whole: break;
  }
  return view->expr;
}

}  // namespace cambrian::lower
