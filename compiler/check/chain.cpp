#include "check/chain.h"

namespace cambrian::check {

using ir::Op;

Chain::Chain(ExprChecker& checker, ExprId source)
    : checker_(checker), ir_(checker.context().ir), source_(source) {
  const ir::Type& type = ir_[ir_.type_of(source)];
  round_ = {.position = ir_.locals.add({.type = ir::kU256}),
            .item = ir_.locals.add({.type = type.value})};
  element_ = ir_.read(round_.item);
  if (type.kind != ir::TypeKind::map) return;
  round_.key = ir_.locals.add({.type = type.key});
  element_ = ir_.tuple({ir_.read(*round_.key), element_});
}

ir::Round Chain::round() {
  const auto name = [&](ir::LocalId local, std::string_view otherwise) {
    if (ir_[local].name.empty()) ir_.locals[local].name = otherwise;
  };
  name(round_.position, "i");
  name(round_.item, "item");
  if (round_.key) name(*round_.key, "key");
  for (const ir::LocalId local : counts_) name(local, "count");
  for (const Link& link : links_) {
    if (const auto* const bound = std::get_if<ir::Bind>(&link)) name(bound->local, "element");
  }
  return round_;
}

void Chain::map(ExprId value) {
  Bindings bound;
  element_ = checker_.share(value, "", bound);
  links_.insert(links_.end(), bound.begin(), bound.end());
}

/// How many elements have come this far before the present one.
ExprId Chain::count() {
  const auto is_filter = [](const Link& link) { return std::holds_alternative<ExprId>(link); };
  if (std::ranges::none_of(links_, is_filter)) return ir_.read(round_.position);
  counts_.push_back(ir_.locals.add({.type = ir::kU256}));
  links_.emplace_back(Counter{counts_.size()});
  return ir_.read(counts_.back());
}

void Chain::take(ExprId limit) {
  if (!ir_[limit].operands.empty() || ir_[limit].facts.may_fail()) {
    // The limit is computed once, and after the source.
    const ir::Expr& source = ir_[source_];
    source_ = source.is(Op::range)
                  ? ir_.primitive(Op::range,
                                  {checker_.share(source.operands[0], "low", before_),
                                   checker_.share(source.operands[1], "high", before_)},
                                  source.span)
                  : checker_.share(source_, "source", before_);
    limit = checker_.share(limit, "limit", before_);
  }
  const bool is_counted = ir_[count()].node != ir::ExprNode{ir::LocalRef{round_.position}};
  limits_.push_back(
      {.field = is_counted ? std::optional{counts_.size()} : std::nullopt, .count = limit});
}

/// The accumulator for the next round, once an element has passed this many links.
ExprId Chain::after_round(ExprId result, std::size_t links_passed, ir::LocalId state) {
  if (counts_.empty()) return result;
  ir::Exprs parts{result};
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const auto* const counter = std::get_if<Counter>(&links_[i]);
    if (counter == nullptr) continue;
    const ExprId count = ir_.project(ir_.read(state), counter->field);
    parts.push_back(i < links_passed
                        ? ir_.primitive(Op::wrapping_add, {count, ir_.literal(ir::kU256, 1)})
                        : count);
  }
  return ir_.tuple(std::move(parts));
}

ExprId Chain::fold(ir::LocalId accumulator, ExprId initial, ExprId next,
                   std::optional<ExprId> goes_on, Span span) {
  ir::LocalId state = accumulator;
  Bindings unpacked;
  if (!counts_.empty()) {
    ir::Exprs parts(counts_.size() + 1, ir_.literal(ir::kU256, 0));
    parts[0] = initial;
    initial = ir_.tuple(std::move(parts), span);
    state = ir_.locals.add({.name = "progress", .type = ir_.type_of(initial)});
    unpacked.push_back({.local = accumulator, .value = ir_.project(ir_.read(state), 0)});
    if (goes_on) goes_on = ir_.let(unpacked, *goes_on);
  }
  for (const Limit& limit : limits_) {
    const ExprId count =
        limit.field ? ir_.project(ir_.read(state), *limit.field) : ir_.read(round_.position);
    const ExprId has_room = ir_.primitive(Op::less, {count, limit.count}, span);
    goes_on = goes_on ? ir_.primitive(Op::logical_and, {*goes_on, has_room}, span) : has_room;
  }
  ExprId body = after_round(next, links_.size(), state);
  for (std::size_t i = links_.size(); i-- > 0;) {
    body = std::visit(Overloaded{
                          [&](const ir::Bind& bound) { return ir_.let({bound}, body); },
                          [&](ExprId condition) {
                            return ir_.branch(condition, body,
                                              after_round(ir_.read(accumulator), i, state), span);
                          },
                          [&](Counter counter) {
                            const ExprId count = ir_.project(ir_.read(state), counter.field);
                            return ir_.let({{.local = counts_[counter.field - 1], .value = count}},
                                           body);
                          },
                      },
                      links_[i]);
  }
  const ExprId result =
      ir_.add(ir::Fold{.accumulator = state, .round = round()},
              {source_, initial, goes_on.value_or(ir_.truth(true)), ir_.let(unpacked, body)},
              ir_.type_of(initial), span);
  return ir_.let(before_, counts_.empty() ? result : ir_.project(result, 0, span));
}

ExprId Chain::collect(Span span) {
  const TypeId type = ir_.types.vector(ir_.type_of(element_));
  const bool is_whole =
      is_direct() && ir_[element_].node == ir::ExprNode{ir::LocalRef{round_.item}};
  if (is_whole && type == ir_.type_of(source_) && !ir_[source_].is(Op::range)) return source_;
  const ir::LocalId collected = ir_.locals.add({.name = "collected", .type = type});
  return fold(collected, ir_.literal(type, 0, span),
              ir_.primitive(Op::append, {ir_.read(collected), element_}, span), std::nullopt, span);
}

}  // namespace cambrian::check
