#include "lower/inputs.h"

#include <fmt/format.h>

#include "ir/walk.h"
#include "lower/views.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;
using ir::Op;

class RangeLowerer {
 public:
  RangeLowerer(ir::Module& ir, const checked::Range& range)
      : ir_(ir), range_(range), type_(ir[range.parameter].type), number_(ir[type_].number) {}

  std::vector<ir::Step> run() {
    if (range_.is_list) return from_list();
    const ExprId low = hold("low", range_.low);
    const ExprId high = hold("high", range_.high);
    if (range_.is_outside_type) assume(ir_.truth(false));
    if (can_exceed(low)) assume(compare(Op::less_equal, low, number_.max()));
    const bool can_reach_min = number_of(high).min() == number_.min() || can_undercut(high);
    if (range_.includes_high ? can_undercut(high) : can_reach_min) {
      assume(compare(range_.includes_high ? Op::greater_equal : Op::greater, high, number_.min()));
    }
    ExprId first = ir_.convert(low, type_);
    if (can_undercut(low))
      first = or_limit(compare(Op::less, low, number_.min()), number_.min(), first);
    ExprId last = range_.includes_high ? ir_.convert(high, type_) : predecessor(high);
    if (can_exceed(high))
      last = or_limit(compare(Op::greater, high, number_.max()), number_.max(), last);
    const ir::Range cut{.low = hold("first", first), .high = hold("last", last)};
    const std::optional<Word> known_low = ir_.known_word(cut.low);
    const std::optional<Word> known_high = ir_.known_word(cut.high);
    const bool is_never_empty = known_low == number_.min() || known_high == number_.max() ||
                                (known_low && known_high && !number_.less(*known_high, *known_low));
    if (range_.is_filter) {
      assume(ir_.primitive(Op::less_equal, {cut.low, ir_.read(range_.parameter)}));
      assume(ir_.primitive(Op::less_equal, {ir_.read(range_.parameter), cut.high}));
    } else {
      if (!is_never_empty) assume(ir_.primitive(Op::less_equal, {cut.low, cut.high}));
      add(ir::Draw{.local = range_.parameter, .range = cut});
    }
    return std::move(steps_);
  }

 private:
  std::vector<ir::Step> from_list() {
    const ir::Expr& written = ir_[range_.low];
    const bool is_literal =
        written.is(Op::vector) && !written.facts.has(ir::Facts::kFails | ir::Facts::kReadsWorld);
    const ExprId list = is_literal ? range_.low : hold("choices", range_.low);
    if (range_.is_filter) {
      const ir::LocalId found = ir_.locals.add({.name = "found", .type = ir::kBool});
      const ir::Round round{.position = ir_.locals.add({.name = "i", .type = ir::kU256}),
                            .item = ir_.locals.add({.name = "choice", .type = type_})};
      assume(ir_.add(ir::Fold{.accumulator = found, .round = round},
                     {list, ir_.truth(false), ir_.primitive(Op::logical_not, {ir_.read(found)}),
                      ir_.primitive(Op::equal, {ir_.read(round.item), ir_.read(range_.parameter)})},
                     ir::kBool, range_.span));
      return std::move(steps_);
    }
    if (!is_literal)
      assume(
          ir_.primitive(Op::unequal, {ir_.primitive(Op::size, {list}), ir_.literal(ir::kU256, 0)}));
    add(ir::Draw{.local = range_.parameter, .among = list});
    return std::move(steps_);
  }

  void add(decltype(ir::Step::node) node) {
    steps_.push_back({.node = std::move(node), .span = range_.span});
  }
  void assume(ExprId condition) { add(ir::Assume{condition}); }

  ExprId hold(std::string_view role, ExprId value) {
    if (is_stable(ir_, value)) return value;
    const ir::Bind bound = ir_.bind(fmt::format("{}_{}", ir_[range_.parameter].name, role), value);
    add(bound);
    return ir_.read(bound.local);
  }

  [[nodiscard]] IntType number_of(ExprId end) const { return ir_[ir_.type_of(end)].number; }
  [[nodiscard]] bool can_exceed(ExprId end) const { return number_of(end).max() > number_.max(); }
  [[nodiscard]] bool can_undercut(ExprId end) const {
    return -number_of(end).min() > -number_.min();
  }

  /// `limit` must be a value of the end's type.
  ExprId compare(Op op, ExprId end, const Word& limit) {
    return ir_.primitive(op, {end, ir_.literal(ir_.type_of(end), limit)});
  }

  ExprId or_limit(ExprId is_beyond, const Word& limit, ExprId otherwise) {
    return ir_.branch(is_beyond, ir_.literal(type_, limit), otherwise);
  }

  /// Addresses have no arithmetic, so this works at the integer type of the same width.
  ExprId predecessor(ExprId end) {
    const ir::TypeId integer = ir_.types.integer(number_);
    return ir_.convert(
        ir_.primitive(Op::subtract, {ir_.convert(end, integer), ir_.literal(integer, 1)}), type_);
  }

  ir::Module& ir_;
  const checked::Range& range_;
  ir::TypeId type_;
  IntType number_;
  std::vector<ir::Step> steps_;
};

/// Whether a value of the type can be a key of some map in the holder.
bool can_be_key(const ir::Module& ir, ir::TypeId type, ir::TypeId holder) {
  if (ir.is_map(holder)) {
    const ir::Type& key = ir[ir[holder].key];
    const bool is_number = key.kind == ir::TypeKind::integer || key.kind == ir::TypeKind::address;
    if (type == ir[holder].key || (is_number && ir[type].kind == key.kind)) return true;
  }
  return ir[holder].holds_map && std::ranges::any_of(ir[holder].parts(), [&](ir::TypeId part) {
           return can_be_key(ir, type, part);
         });
}

/// The constants that the steps use as senders, arguments or keys.
ir::Exprs constants_as_keys(const ir::Module& ir, const ir::Case& test) {
  ir::Exprs candidates;
  for (const ir::Step* const step : ir::all_steps(test)) {
    if (const auto* const call = step->as<ir::Call>(); call != nullptr && call->route) {
      candidates.push_back(call->sender);
      append(candidates, call->arguments);
    }
    const auto* const draw = step->as<ir::Draw>();
    if (draw != nullptr && draw->among && test.is_invariant())
      append(candidates, ir[*draw->among].operands);
  }
  for (const ExprId root : ir::roots_of(test)) {
    ir::walk(ir, root, [&](const ir::Expr& expr) {
      if (expr.is(Op::map_get) || expr.is(Op::map_has)) candidates.push_back(expr.operands[1]);
      if (expr.as<ir::Query>() != nullptr) append(candidates, expr.operands);
    });
  }
  std::erase_if(candidates,
                [&](ExprId id) { return !ir.known_word(id) && ir[id].as<ir::Text>() == nullptr; });
  return candidates;
}

}  // namespace

std::vector<ir::Step> draw_from_range(ir::Module& ir, const checked::Range& range) {
  return RangeLowerer(ir, range).run();
}

void suggest_keys(ir::Module& ir, ir::Case& test) {
  constexpr std::size_t kMostKeys = 8;
  std::vector<ir::LocalId> drawn;
  for (ir::Step& step : test.steps) {
    auto* const draw = std::get_if<ir::Draw>(&step.node);
    if (draw == nullptr) continue;
    const ir::TypeId type = ir[draw->local].type;
    if (!ir[type].holds_map) {
      drawn.push_back(draw->local);
      continue;
    }
    ir::Exprs candidates = map_each(drawn, [&](ir::LocalId local) { return ir.read(local); });
    append(candidates, constants_as_keys(ir, test));
    ir::Exprs& keys = draw->likely_keys;
    for (const ExprId key : candidates) {
      if (keys.size() == kMostKeys) break;
      const bool is_repeat =
          std::ranges::any_of(keys, [&](ExprId k) { return ir::same_expression(ir, k, key); });
      if (!is_repeat && can_be_key(ir, ir.type_of(key), type)) keys.push_back(key);
    }
  }
}

}  // namespace cambrian::lower
