#include "lower/views.h"

#include "ir/instantiate.h"
#include "ir/walk.h"

// From expressions to views.
namespace cambrian::lower {
namespace {

using ir::ExprId;
using ir::Op;
using Kind = View::Kind;
using Picks = ir::Selector::Kind;

/// Reads of a view grow with it, and branches can double it. A larger one is built for real.
constexpr std::size_t kLargestView = 64;
/// Larger calls stay calls, so that inlining cannot grow a program exponentially.
constexpr std::uint32_t kLargestInlined = 2000;

bool is_change(const ir::Expr& expr) {
  return expr.is(Op::map_insert) || expr.is(Op::map_remove) || expr.is(Op::push) ||
         expr.is(Op::replace) || expr.as<ir::Update>() != nullptr;
}

}  // namespace

void Prelude::flush(ir::Block& out, Span span) {
  for (const ir::Bind& bound : bindings) out.push_back({.node = bound, .span = span});
  bindings.clear();
}

Guarded::Guarded(ir::Module& ir, Prelude& prelude, ExprId condition, bool holds)
    : prelude_(prelude), outer_(prelude.guard), known_(prelude.known.size()) {
  const ExprId taken = holds ? condition : ir.primitive(Op::logical_not, {condition});
  prelude.guard = outer_ ? ir.primitive(Op::logical_and, {*outer_, taken}) : taken;
}

Guarded::~Guarded() {
  prelude_.guard = outer_;
  prelude_.known.resize(known_);
}

bool is_stable(const ir::Module& ir, ExprId id) {
  const ir::Expr& expr = ir[id];
  if (expr.is(Op::convert)) {
    return ir[expr.type].is_word() && !expr.facts.may_fail() && is_stable(ir, expr.operands[0]);
  }
  return expr.as<ir::Literal>() != nullptr || expr.as<ir::Text>() != nullptr ||
         expr.as<ir::ConstantRef>() != nullptr || expr.as<ir::LocalRef>() != nullptr ||
         (expr.as<ir::ContextRef>() != nullptr &&
          expr.as<ir::ContextRef>()->field != ir::ContextField::gas_left);
}

bool has_parts(const ir::Type& type) {
  return type.is_collection() || type.kind == ir::TypeKind::record ||
         type.kind == ir::TypeKind::tuple;
}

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

bool Views::reads(ExprId id, ir::MemberId member, std::optional<ir::LocalId> except) {
  return members_read(ir_, id).contains(member) ||
         std::ranges::any_of(ir::free_locals(ir_, id), [&](ir::LocalId local) {
           const auto found = locals_.find(local);
           return local != except && found != locals_.end() && found->second->reads_state &&
                  members_read(ir_, build(found->second)).contains(member);
         });
}

bool Views::reads_state(ExprId id) const {
  return ir_[id].facts.has(ir::Facts::reads_state) ||
         std::ranges::any_of(ir::free_locals(ir_, id), [&](ir::LocalId local) {
           const auto found = locals_.find(local);
           return found != locals_.end() && found->second->reads_state;
         });
}

ExprId Views::expanded(ExprId id) {
  const ir::Expr& expr = ir_[id];
  const auto* const apply = expr.as<ir::Apply>();
  if (apply == nullptr || expr.facts.size > kLargestInlined) return id;
  const auto is_stored_collection = [&](ExprId part) {
    return ir_[ir_.type_of(part)].holds_collection && reads_state(part);
  };
  if (!is_stored_collection(id) && std::ranges::none_of(expr.operands, is_stored_collection))
    return id;
  const ir::Function& function = ir_[apply->function];
  return expanded(ir::instantiate(ir_, function.parameters, expr.operands, function.body));
}

ExprId Views::hold(ExprId lowered, Prelude& prelude, const std::string& name) {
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

ExprId Views::snapshot(const View* view, Prelude& prelude, const std::string& name) {
  return hold(build(view), prelude, name);
}

/// The selector with its key computed, or its position computed and checked.
ir::Selector Views::evaluated(ir::Selector selector, const View* base, Prelude& prelude) {
  if (selector.kind == Picks::key) selector.operand = hold(value(selector.operand), prelude, "key");
  if (selector.kind == Picks::index) {
    const ExprId position = hold(value(selector.operand), prelude, "position");
    selector.operand =
        hold(ir_.primitive(Op::check_index, {position, size(base)}), prelude, "position");
  }
  return selector;
}

const View* Views::view(ExprId id, Prelude& prelude, const std::string& name) {
  if (!has_parts(ir_[ir_.type_of(id)])) return whole(hold(value(id), prelude, name));
  const View* const found = view_with_parts(expanded(id), prelude, name);
  return found->size <= kLargestView ? found : whole(snapshot(found, prelude, name));
}

const View* Views::view_with_parts(ExprId id, Prelude& prelude, const std::string& name) {
  const ir::Expr& expr = ir_[id];
  if (const auto* const local = expr.as<ir::LocalRef>()) {
    const auto found = locals_.find(local->local);
    return found == locals_.end() ? whole(id) : found->second;
  }
  if (expr.as<ir::MemberRef>() != nullptr) return whole(id);
  if (const auto* const let = expr.as<ir::Let>()) {
    define(let->local, view(expr.operands[0], prelude, ir_[let->local].name));
    return view(expr.operands[1], prelude, name);
  }
  if (is_change(expr)) return changed(expr, prelude, name);
  const std::optional<ir::Selector> selector = ir::selector_of(ir_, expr);
  if (selector && has_parts(ir_[ir_.type_of(expr.operands[0])])) {
    const View* const base = view(expr.operands[0], prelude, name);
    return part(base, evaluated(*selector, base, prelude));
  }
  // A structure without collections is cheap to build.
  const bool is_worth_a_view = ir_[expr.type].holds_collection;
  if (expr.as<ir::Construct>() != nullptr && is_worth_a_view) {
    return make({.kind = Kind::construct,
                 .type = expr.type,
                 .fields = map_each(expr.operands,
                                    [&](ExprId field) { return view(field, prelude, "field"); })});
  }
  if (expr.as<ir::Branch>() == nullptr || !is_worth_a_view)
    return whole(hold(value(id), prelude, name));
  const ExprId condition = hold(value(expr.operands[0]), prelude, "condition");
  const auto branch = [&](bool holds) {
    const Guarded guarded(ir_, prelude, condition, holds);
    return view(expr.operands[holds ? 1 : 2], prelude, name);
  };
  const View* const then = branch(true);
  return choice(condition, then, branch(false));
}

const View* Views::changed(const ir::Expr& expr, Prelude& prelude, const std::string& name) {
  View result{
      .kind = Kind::change, .type = expr.type, .base = view(expr.operands[0], prelude, name)};
  if (const auto* const update = expr.as<ir::Update>()) {
    result.selector = {.kind = Picks::field, .field = update->field};
  } else if (expr.is(Op::push)) {
    result.kind = Kind::push;
  } else {
    result.selector.operand =
        hold(value(expr.operands[1]), prelude, expr.is(Op::replace) ? "position" : "key");
  }
  if (expr.is(Op::map_remove)) {
    result.kind = Kind::remove;
  } else {
    result.other = view(expr.operands.back(), prelude, "value");
  }
  // The position is checked once the element is known.
  if (expr.is(Op::replace)) {
    result.selector =
        evaluated({.kind = Picks::index, .operand = result.selector.operand}, result.base, prelude);
  }
  return make(std::move(result));
}

ExprId Views::source(ExprId id, Prelude& prelude, bool copies) {
  const ir::Expr& expr = ir_[id];
  if (expr.is(Op::range)) {
    const ExprId low = hold(value(expr.operands[0]), prelude, "low");
    return ir::with_operands(ir_, id, {low, hold(value(expr.operands[1]), prelude, "high")});
  }
  const View* const found = view(id, prelude, "source");
  return copies ? snapshot(found, prelude, "source") : build(found);
}

/// Whether there is a change or a choice between a read of this and what it finally reads.
bool Views::is_indirect(ExprId id) const {
  const ir::Expr& expr = ir_[id];
  if (!has_parts(ir_[expr.type])) return false;
  if (ir::selector_of(ir_, expr)) return is_indirect(expr.operands[0]);
  if (const auto* const local = expr.as<ir::LocalRef>()) {
    const auto found = locals_.find(local->local);
    return found != locals_.end() && found->second->kind != Kind::whole;
  }
  const bool may_hide_one = expr.as<ir::Let>() != nullptr || expr.as<ir::Branch>() != nullptr ||
                            expr.as<ir::Construct>() != nullptr || expr.as<ir::Apply>() != nullptr;
  return is_change(expr) || (may_hide_one && ir_[expr.type].holds_collection && reads_state(id));
}

ExprId Views::value(ExprId id) {
  id = expanded(id);
  const ir::Expr& expr = ir_[id];
  if (const auto* const local = expr.as<ir::LocalRef>()) {
    const auto found = locals_.find(local->local);
    return found == locals_.end() ? id : build(found->second);
  }
  if (const auto* const let = expr.as<ir::Let>()) {
    const ExprId bound = expr.operands[0];
    if (is_stable(ir_, bound) || (has_parts(ir_[ir_.type_of(bound)]) && reads_state(bound))) {
      Prelude prelude;
      define(let->local, view(bound, prelude, ir_[let->local].name));
      const ExprId body = value(expr.operands[1]);
      return ir_.let(prelude.bindings, body);
    }
    // An earlier pass over this same expression may have made it a view.
    locals_.erase(let->local);
  }
  const bool is_read = ir::selector_of(ir_, expr) || expr.is(Op::map_has) || expr.is(Op::size);
  if (is_read && is_indirect(expr.operands[0])) return read(expr);
  return ir::with_operands(ir_, id,
                           map_each(expr.operands, [&](ExprId operand) { return value(operand); }));
}

ExprId Views::read(const ir::Expr& expr) {
  Prelude prelude;
  const View* const base = view(expr.operands[0], prelude, "held");
  ExprId result{};
  if (const std::optional<ir::Selector> selector = ir::selector_of(ir_, expr)) {
    result = build(lookup(base, evaluated(*selector, base, prelude)));
  } else if (expr.is(Op::size)) {
    result = size(base);
  } else {
    result = build(has(base, hold(value(expr.operands[1]), prelude, "key")));
  }
  return ir_.let(prelude.bindings, result);
}

}  // namespace cambrian::lower
