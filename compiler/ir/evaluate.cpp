#include "ir/evaluate.h"

#include "ir/operations.h"

namespace cambrian::ir {
namespace {

/// Functions that each apply the next twice take exponential time.
constexpr std::uint32_t kMostSteps = 1'000'000;

Value truth(bool holds) { return {.word = holds ? 1U : 0U}; }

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
    const Expr& expr = ir_[id];
    if (const auto word = ir_.known_word(id)) return Value{.word = *word};
    if (const auto* const read = expr.as<LocalRef>()) return local(read->local);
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

  [[nodiscard]] Result local(LocalId id) const {
    for (const Bindings* const bindings : {&bound_, &known_}) {
      if (const auto found = bindings->find(id); found != bindings->end()) return found->second;
    }
    return std::nullopt;
  }

  /// A node whose operands are all evaluated first.
  Result strict(const Expr& expr, std::vector<Value> operands) {
    if (const auto* const apply = expr.as<Apply>()) {
      const Function& function = ir_[apply->function];
      for (std::size_t i = 0; i < operands.size(); ++i) {
        bound_[function.parameters[i]] = std::move(operands[i]);
      }
      return value(function.body);
    }
    if (expr.as<Primitive>() == nullptr) return std::nullopt;
    const IntType from = ir_[ir_.type_of(expr.operands[0])].number;
    Value& first = operands[0];
    switch (const Op op = expr.as<Primitive>()->op) {
      case Op::balance: return std::nullopt;
      case Op::logical_not: return truth(first.word.is_zero());
      case Op::convert:
        return unless_panic(checked_convert(from, ir_[expr.type].number, first.word));
      case Op::map_has: return truth(first.find(operands[1].word).has_value());
      case Op::map_size: return Value{.word = first.keys.size()};
      case Op::map_get:
        if (const auto at = first.find(operands[1].word)) return first.values[*at];
        return Value{};
      case Op::map_insert: first.insert(operands[1].word, operands[2]); return first;
      case Op::map_remove: first.remove(operands[1].word); return first;
      case Op::map_only:
        for (std::size_t i = 1; i < operands.size(); ++i) first.remove(operands[i].word);
        return truth(first.is_blank());
      default: return unless_panic(compute(op, from, first.word, operands[1].word));
    }
  }

  Result unless_panic(const Checked& result) {
    panic_ = result.panic;
    return panic_ == Panic::none ? Result{Value{.word = result.value}} : std::nullopt;
  }

  const Module& ir_;
  const Bindings& known_;
  Bindings bound_;
  Panic panic_ = Panic::none;
};

}  // namespace

Evaluation evaluate(const Module& ir, ExprId id, const Bindings& known) {
  if (ir[id].facts.size > kMostSteps) return {};
  return Evaluator(ir, known).run(id);
}

}  // namespace cambrian::ir
