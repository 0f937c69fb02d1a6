#include "ir/walk.h"
#include "solidity/body.h"
#include "solidity/helpers.h"

// Places, and the loops that go through them or through values.
namespace cambrian::solidity {

using ir::ExprId;
using Kind = ir::Selector::Kind;

Spot Spot::below(const ir::Selector& selector, const Code& operand) const {
  Spot inner = *this;
  inner.path.push_back(selector);
  if (selector.kind != Kind::field) inner.operands.push_back(operand);
  return inner;
}

Spot Body::spot(const ir::Place& place, bool lasts) {
  // An operand may come to stand above this many others, in a call of a getter.
  constexpr unsigned kDeepestKey = 5;
  Spot found{.member = place.member};
  if (place.instance) found.instance = expr(*place.instance);
  for (auto step = place.path.begin(); step != place.path.end(); ++step) {
    if (step->kind == Kind::field) {
      found = found.below(*step, {});
      continue;
    }
    const ir::Expr& e = ir_[step->operand];
    const bool failure_follows = std::any_of(step + 1, place.path.end(), [&](const auto& later) {
      return later.kind != Kind::field && ir_[later.operand].facts.may_fail();
    });
    const Variable wish = unit_.variable(step->kind == Kind::key ? "key" : "index", e.type);
    Code code = lasts ? held(step->operand, wish.name) : expr(step->operand);
    const bool is_crowded = code.depth > 1 && code.depth + found.operands.size() > kDeepestKey;
    if (is_crowded || (failure_follows && e.facts.may_fail())) code = declare(wish, code);
    if (failure_follows && step->kind == Kind::index) {
      const Code size = surroundings_.read(*this, found, {.kind = Aspect::Kind::size});
      code = declare(wish, call(index_check_helper(unit_), {code, size}));
    }
    found = found.below(*step, code);
  }
  return found;
}

Body::Counter Body::count_range(const ir::Expr& range, const ir::Round& round) {
  Counter counter{.local = round.item, .first = held(range.operands[0], "start")};
  counter.end = held(range.operands[1], "end");
  if (!is_read(round.position)) return counter;
  define(round.position,
         declare(unit_.variable(ir_[round.position].name, ir::kU256), Code{.text = "0"}));
  return counter;
}

Body::Counter Body::count_items(ExprId source, const ir::Round& round) {
  const ir::TypeId type = ir_.type_of(source);
  Counter counter{.local = round.position, .first = {.text = "0"}};
  const std::optional<ir::Place> place = ir::place_of(ir_, source);
  if (!place || !surroundings_.loops_in_place()) {
    const Code whole = held(source, "source");
    counter.end = size_of(ir_, type, whole);
    counter.bind_round = [=, this](const Code& i) {
      if (round.key && is_read(*round.key)) bind(*round.key, whole.dot("keys").at(i));
      if (is_read(round.item)) bind(round.item, (round.key ? whole.dot("values") : whole).at(i));
    };
    return counter;
  }
  const Spot at = spot(*place, true);
  counter.end = declare(unit_.variable("count", ir::kU256),
                        surroundings_.read(*this, at, {.kind = Aspect::Kind::size}));
  counter.bind_round = [=, this](const Code& i) {
    Code selected = i;
    if (round.key && (is_read(*round.key) || is_read(round.item))) {
      selected =
          declare(unit_.variable(ir_[*round.key].name, ir_[type].key),
                  surroundings_.read(*this, at, {.kind = Aspect::Kind::key_at, .operand = i}));
      define(*round.key, selected);
    }
    if (!is_read(round.item)) return;
    const ir::Selector selector{.kind = round.key ? Kind::key : Kind::index};
    bind(round.item, surroundings_.read(*this, at.below(selector, selected), {}));
  };
  return counter;
}

void Body::loop(ExprId source, const ir::Round& round, const Rounds& rounds) {
  const bool is_range = ir_[source].is(ir::Op::range);
  const Counter counter = is_range ? count_range(ir_[source], round) : count_items(source, round);
  rounds.before();
  const ir::Local& counted = ir_[counter.local];
  const auto [start, i] = declaration(unit_.variable(counted.name, counted.type), counter.first);
  define(counter.local, i);
  const auto block = out().block("for ({}; {};{})", start, use(comparison(i, "<", counter.end)),
                                 rounds.repeats ? fmt::format(" {}++", i.text) : "");
  if (rounds.goes_on && ir_.known_word(*rounds.goes_on) != Word{1}) {
    const Code is_over = negated(*rounds.goes_on);
    out().line("if ({}) break;", use(is_over));
  }
  if (counter.bind_round) counter.bind_round(i);
  rounds.each();
  if (is_range && is_read(round.position) && rounds.repeats)
    out().line("{}++;", local(round.position).text);
}

Code Body::on(const ir::Fold& n, const ir::Expr& e) {
  Code accumulator;
  loop(e.operands[0], n.round,
       {.before =
            [&] {
              accumulator =
                  declare(unit_.variable(ir_[n.accumulator].name, e.type), expr(e.operands[1]));
              define(n.accumulator, accumulator);
            },
        .goes_on = e.operands[2],
        .each = [&] { assign(accumulator, expr(e.operands[3])); }});
  return accumulator;
}

}  // namespace cambrian::solidity
