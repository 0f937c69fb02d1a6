#include "ir/walk.h"
#include "lower/views.h"

// From views back to expressions.
namespace cambrian::lower {

using ir::ExprId;
using ir::Op;
using Kind = View::Kind;
using Picks = ir::Selector::Kind;

const View* Views::make(View view) {
  const auto include = [&](const View* inner) {
    if (inner == nullptr) return;
    view.size += inner->size;
    view.reads_state = view.reads_state || inner->reads_state;
  };
  include(view.base);
  include(view.other);
  std::ranges::for_each(view.fields, include);
  return &views_.emplace_back(std::move(view));
}

const View* Views::whole(ExprId id) {
  return make({.type = ir_.type_of(id),
               .expr = id,
               .reads_state = ir_[id].facts.has(ir::Facts::reads_state)});
}

const View* Views::part(const View* base, const ir::Selector& selector) {
  if (base->kind == Kind::construct) return base->fields[selector.field];
  // A field that nothing has changed is known to be the stored one, and so is never copied.
  if (selector.kind == Picks::field && base->kind == Kind::change) {
    return selector.field == base->selector.field ? base->other : part(base->base, selector);
  }
  if (selector.kind == Picks::field && base->kind == Kind::choice) {
    const View* const then = part(base->base, selector);
    if (same(then, part(base->other, selector))) return then;
  }
  return make({.kind = Kind::part,
               .type = ir_.type_below(base->type, selector),
               .selector = selector,
               .base = base});
}

const View* Views::choice(ExprId condition, const View* then, const View* otherwise) {
  if (same(then, otherwise)) return then;
  return make({.kind = Kind::choice,
               .type = then->type,
               .expr = condition,
               .base = then,
               .other = otherwise});
}

bool Views::same(const View* a, const View* b) const {
  if (a == b) return true;
  if (a->kind != b->kind) return false;
  if (a->kind == Kind::whole) return ir::same_expression(ir_, a->expr, b->expr);
  return a->kind == Kind::part && ir::same_selector(ir_, a->selector, b->selector) &&
         same(a->base, b->base);
}

const View* Views::when_equal(ExprId a, ExprId b, const View* then, const View* otherwise) {
  if (ir::same_expression(ir_, a, b)) return then;
  const std::optional<Word> first = ir_.known_word(a);
  const std::optional<Word> second = ir_.known_word(b);
  if (first && second) return *first == *second ? then : otherwise;
  return choice(ir_.primitive(Op::equal, {a, b}), then, otherwise);
}

/// A position must be within bounds.
const View* Views::lookup(const View* view, const ir::Selector& selector) {
  const auto absent = [&] { return whole(ir_.literal(ir_.type_below(view->type, selector), 0)); };
  const auto before = [&] { return lookup(view->base, selector); };
  switch (view->kind) {
    case Kind::part: return lookup(lookup(view->base, view->selector), selector);
    case Kind::change:
      if (selector.kind == Picks::field)
        return selector.field == view->selector.field ? view->other : before();
      return when_equal(selector.operand, view->selector.operand, view->other, before());
    case Kind::remove:
      return when_equal(selector.operand, view->selector.operand, absent(), before());
    case Kind::push: return when_equal(selector.operand, size(view->base), view->other, before());
    case Kind::construct: return view->fields[selector.field];
    case Kind::choice: return choice(view->expr, before(), lookup(view->other, selector));
    case Kind::whole: break;
  }
  return ir_[view->expr].is_zero() ? absent() : whole(ir_.select(view->expr, selector));
}

const View* Views::has(const View* map, ExprId key) {
  if (map->kind == Kind::part) return has(lookup(map->base, map->selector), key);
  if (map->kind == Kind::choice)
    return choice(map->expr, has(map->base, key), has(map->other, key));
  if (map->kind != Kind::whole) {
    return when_equal(key, map->selector.operand, whole(ir_.truth(map->kind == Kind::change)),
                      has(map->base, key));
  }
  return whole(ir_[map->expr].is_zero() ? ir_.truth(false)
                                        : ir_.primitive(Op::map_has, {map->expr, key}));
}

ExprId Views::size(const View* view) {
  const auto count = [&](bool is_one) { return ir_.literal(ir::kU256, is_one ? 1 : 0); };
  switch (view->kind) {
    case Kind::whole:
      return ir_[view->expr].is_zero() ? count(false) : ir_.primitive(Op::size, {view->expr});
    case Kind::part: return size(lookup(view->base, view->selector));
    case Kind::choice: return ir_.branch(view->expr, size(view->base), size(view->other));
    // It cannot overflow, and lowering must not make code that cannot fail look as if it could.
    case Kind::push: return ir_.primitive(Op::wrapping_add, {size(view->base), count(true)});
    default: break;
  }
  if (view->selector.kind == Picks::index) return size(view->base);
  const bool grows = view->kind == Kind::change;
  const ExprId change =
      ir_.branch(build(has(view->base, view->selector.operand)), count(!grows), count(grows));
  return ir_.primitive(grows ? Op::wrapping_add : Op::wrapping_subtract,
                       {size(view->base), change});
}

ExprId Views::build(const View* view) {
  const ir::Selector& selector = view->selector;
  switch (view->kind) {
    case Kind::part: return build(lookup(view->base, selector));
    case Kind::change:
      if (selector.kind == Picks::field) {
        return ir_.add(ir::Update{selector.field}, {build(view->base), build(view->other)},
                       view->type, {});
      }
      return ir_.primitive(selector.kind == Picks::key ? Op::map_insert : Op::replace,
                           {build(view->base), selector.operand, build(view->other)});
    case Kind::remove: return ir_.primitive(Op::map_remove, {build(view->base), selector.operand});
    case Kind::push: return ir_.primitive(Op::push, {build(view->base), build(view->other)});
    case Kind::construct:
      return ir_.add(ir::Construct{},
                     map_each(view->fields, [&](const View* field) { return build(field); }),
                     view->type, {});
    case Kind::choice: return ir_.branch(view->expr, build(view->base), build(view->other));
    case Kind::whole: break;
  }
  return view->expr;
}

}  // namespace cambrian::lower
