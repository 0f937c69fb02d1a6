#include "search/difference.h"

#include <fmt/format.h>

#include "search/runner.h"
#include "search/shrinker.h"
#include "search/transcript.h"

namespace cambrian::search {
namespace {

constexpr std::uint64_t kShrinkBudget = 2000;

/// What one call did where it first departs from another.
std::string fact_text(const ir::Module& ir, const Transaction& made, const Transaction& rival,
                      std::size_t position) {
  const auto rank = [&](const Transaction& call) {
    return position < call.facts.size() ? index_of(call.facts[position].kind) : SIZE_MAX;
  };
  // After the outcome, the one that has come further in the order of facts has left something out.
  if (position > 0 && rank(made) > rank(rival)) return "does not";
  const Fact& fact = made.facts[position];
  const auto shown = [&](ir::TypeId type, std::size_t i) {
    return ir::format_value(ir, type, fact.values[i]);
  };
  switch (fact.kind) {
    case Fact::Kind::reverts: return "reverts with " + ir::describe(ir, fact.revert);
    case Fact::Kind::returns:
      return fact.values.empty() ? "succeeds"
                                 : "returns " + shown(*ir[*made.call->route].result, 0);
    case Fact::Kind::emits: {
      const ir::Signal& event = ir[fact.revert.error];
      return fmt::format("emits {}({})", event.name,
                         ir::format_values(ir, ir::types_of(event.fields), fact.values));
    }
    case Fact::Kind::sends:
      return fmt::format("calls {} with value {} and data {}", shown(ir::kAddress, 0),
                         shown(ir::kU256, 1), shown(ir::kBytes, 2));
    case Fact::Kind::leaves:
      return fmt::format("leaves {} = {}", ir[fact.member].name, shown(ir[fact.member].type, 0));
    case Fact::Kind::holds: break;
  }
  return fmt::format("leaves {} with a balance of {}", shown(ir::kAddress, 0), shown(ir::kU256, 1));
}

class Comparer {
 public:
  Comparer(const Version& first, const Version& second)
      : ir_(first.ir),
        test_(first.test),
        first_(first.ir, first.test),
        second_(second.ir, second.test) {}

  /// Only calls with equal operands are compared, so a difference is the code's own.
  std::optional<Difference> compare(const ir::Example& example) {
    const auto a = first_.run(example);
    const auto b = second_.run(example);
    for (std::size_t i = 0; a && b && i < std::min(a->size(), b->size()); ++i) {
      const Transaction& one = (*a)[i];
      const Transaction& other = (*b)[i];
      if (one.operands != other.operands) break;
      if (one.facts == other.facts) continue;
      const auto at = static_cast<std::size_t>(std::ranges::mismatch(one.facts, other.facts).in1 -
                                               one.facts.begin());
      Difference found{.example = example,
                       .first = fact_text(ir_, one, other, at),
                       .second = fact_text(ir_, other, one, at)};
      for (const Transaction& made : std::span{*a}.first(i + 1)) {
        const bool is_plain_start = !made.call->route && made.call->arguments.empty();
        if (!is_plain_start || &made == &one)
          found.calls.push_back(call_text(ir_, test_, *made.call, {.operands = made.operands}));
      }
      return found;
    }
    return std::nullopt;
  }

 private:
  const ir::Module& ir_;
  const ir::Test& test_;
  Transcriber first_;
  Transcriber second_;
};

}  // namespace

std::optional<Difference> find_difference(const Version& first, const Version& second,
                                          const Plan& plan) {
  Comparer comparer(first, second);
  if (!first.test.is_fuzz) return comparer.compare({});
  const Subject subject(first.ir, first.test);
  Runner runner(subject, plan);
  Replayer replayer(subject);
  replayer.demand([&](const Choice& choices) { return !comparer.compare(to_example(choices)); });
  for (std::uint64_t index = 0; index < plan.runs; ++index) {
    runner.chooser.set_state({Dice(plan.seed, index), index});
    if (runner.run(Runner::Recording::all) == Outcome::rejected) continue;
    close(runner.record);
    if (!comparer.compare(to_example(runner.record))) continue;
    const std::atomic<bool> never = false;
    const Shrunk least = shrink(replayer, runner.record, kShrinkBudget, never);
    replayer.run(least.choices);
    return comparer.compare(replayer.example(least.choices));
  }
  return std::nullopt;
}

}  // namespace cambrian::search
