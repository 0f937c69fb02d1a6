#include "ir/evaluate.h"

#include "ir/operations.h"

namespace cambrian::ir {
namespace {

/// Loops, and functions that each apply the next twice, take any time. Copying a value counts too.
constexpr std::int64_t kMostWork = 2'000'000;

std::int64_t weight(const Value& value) {
  auto total = static_cast<std::int64_t>(1 + (value.bytes.size() / 32) + value.keys.size());
  for (const Value& part : value.values) total += weight(part);
  return total;
}

class Evaluator {
 public:
  Evaluator(const Module& ir, const Bindings& known) : ir_(ir), known_(known) {}

  Evaluation run(ExprId id) {
    std::optional<Value> result = value(id);
    return {.value = std::move(result), .panic = panic_};
  }

 private:
  using Result = std::optional<Value>;

  Result value(ExprId id) {
    Result result = work_ < kMostWork ? unmetered(ir_[id]) : std::nullopt;
    if (result) work_ += weight(*result);
    return result;
  }

  Result unmetered(const Expr& expr) {
    if (const auto* const fold = expr.as<Fold>()) return loop(*fold, expr.operands);
    if (expr.operands.empty()) return strict(expr, {});
    Result first = value(expr.operands[0]);
    if (!first) return first;
    const bool holds = !first->word.is_zero();
    if (expr.as<Branch>() != nullptr) return value(expr.operands[holds ? 1 : 2]);
    if (expr.is(Op::logical_and)) return holds ? value(expr.operands[1]) : first;
    if (expr.is(Op::logical_or)) return holds ? first : value(expr.operands[1]);
    if (const auto* const let = expr.as<Let>()) {
      bound_[let->local] = std::move(*first);
      return value(expr.operands[1]);
    }
    std::vector<Value> operands{std::move(*first)};
    for (std::size_t i = 1; i < expr.operands.size(); ++i) {
      Result next = value(expr.operands[i]);
      if (!next) return next;
      operands.push_back(std::move(*next));
    }
    return strict(expr, std::move(operands));
  }

  Result loop(const Fold& fold, const Exprs& operands) {
    const bool is_range = ir_[operands[0]].is(Op::range);
    const Result source = value(operands[0]);
    Result accumulator = source ? value(operands[1]) : std::nullopt;
    if (!source) return std::nullopt;
    const IntType number = ir_[ir_[ir_.type_of(operands[0])].value].number;
    const std::vector<Value>& items = source->values;
    for (std::size_t i = 0; accumulator; ++i) {
      if (is_range ? !number.less(items[0].word + i, items[1].word) : i == items.size()) break;
      bound_[fold.accumulator] = *accumulator;
      bound_[fold.round.position] = {.word = i};
      const Result goes_on = value(operands[2]);
      if (!goes_on) return std::nullopt;
      if (goes_on->word.is_zero()) break;
      if (fold.round.key) bound_[*fold.round.key] = source->keys[i];
      bound_[fold.round.item] = is_range ? Value{.word = items[0].word + i} : items[i];
      accumulator = value(operands[3]);
    }
    return accumulator;
  }

  [[nodiscard]] Result local(LocalId id) const {
    for (const Bindings* const bindings : {&bound_, &known_}) {
      if (const auto found = bindings->find(id); found != bindings->end()) return found->second;
    }
    return std::nullopt;
  }

  /// A node whose operands are all evaluated first.
  Result strict(const Expr& expr, std::vector<Value> operands) {
    return std::visit(
        Overloaded{
            [&](const Literal& n) -> Result {
              return n.value.is_zero() ? default_of(ir_, expr.type) : Value{.word = n.value};
            },
            [&](const Text& n) -> Result { return Value{.bytes = n.bytes}; },
            [&](const LocalRef& n) { return local(n.local); },
            [&](const ConstantRef& n) { return value(ir_[n.constant].value); },
            [&](const Primitive&) { return primitive(expr, std::move(operands)); },
            [&](const Apply& n) { return apply(ir_[n.function], std::move(operands)); },
            [&](const Construct& n) -> Result {
              return Value{.word = n.variant, .values = std::move(operands)};
            },
            [&](const Project& n) -> Result {
              return field_of(ir_, ir_.type_of(expr.operands[0]), operands[0], n.field);
            },
            [&](const Update& n) -> Result {
              operands[0].values[n.field] = std::move(operands[1]);
              return std::move(operands[0]);
            },
            [&](const HasVariant& n) -> Result {
              return Value{.word = operands[0].word == n.variant ? 1U : 0U};
            },
            [](const auto& /*reads_the_world*/) -> Result { return std::nullopt; },
        },
        expr.node);
  }

  Result apply(const Function& function, std::vector<Value> arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      bound_[function.parameters[i]] = std::move(arguments[i]);
    }
    return value(function.body);
  }

  Result primitive(const Expr& expr, std::vector<Value> operands) {
    if (expr.is(Op::balance) || expr.is(Op::block_hash)) return std::nullopt;
    if (expr.is(Op::range)) return Value{.values = std::move(operands)};
    Computed result = compute(ir_, expr, std::move(operands));
    panic_ = result.panic;
    return panic_ == Panic::none ? Result{std::move(result.value)} : std::nullopt;
  }

  const Module& ir_;
  const Bindings& known_;
  Bindings bound_;
  Panic panic_ = Panic::none;
  std::int64_t work_ = 0;
};

}  // namespace

Evaluation evaluate(const Module& ir, ExprId id, const Bindings& known) {
  return Evaluator(ir, known).run(id);
}

}  // namespace cambrian::ir
