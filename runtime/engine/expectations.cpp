#include "engine/machine.h"
#include "ir/abi.h"

/// Matching what a call reverted with, logged and did against what a test expects.
namespace cambrian::engine {

/// Without arguments, any match.
bool Machine::same_signal(const Signalled& actual, ir::SignalId signal,
                          const Registers& arguments) {
  if (ir_[actual.signal].twin != ir_[signal].twin) return false;
  if (arguments.empty()) return true;
  const std::span<const Word> expected = gather(arguments);
  if (actual.signal != signal) {
    const auto encoded = [&](ir::SignalId id, std::span<const Word> words) {
      const std::vector<ir::TypeId> types = ir::types_of(ir_[id].fields);
      return ir::encode(ir_, types, values_of(types, words));
    };
    return encoded(actual.signal, actual.arguments) == encoded(signal, expected);
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (expected[i] == actual.arguments[i]) continue;
    if (!heap_.equal(ir_[signal].fields[i].type, expected[i], actual.arguments[i])) return false;
  }
  return true;
}

bool Machine::reverted_with(const FailureCode& expected) {
  using Kind = ir::Failure::Kind;
  if (!call_reverted_ || expected.kind == Kind::any) return call_reverted_;
  if (revert_.kind != expected.kind) return false;
  if (expected.kind == Kind::error) return same_signal(revert_, expected.error, expected.arguments);
  if (expected.kind != Kind::panic) return revert_.code == expected.code;
  return expected.arguments.empty() || registers_[expected.arguments[0]] == revert_.code;
}

bool Machine::logged(const std::vector<LogCode>& expected) {
  auto wanted = expected.begin();
  for (const Signalled& log : logs_) {
    if (wanted != expected.end() && same_signal(log, wanted->event, wanted->arguments)) ++wanted;
  }
  return wanted == expected.end();
}

bool Machine::had_effects(const std::vector<EffectCode>& patterns) const {
  const auto is = [&](const std::optional<Register>& wanted, const Word& actual) {
    return !wanted || registers_[*wanted] == actual;
  };
  // For each number of effects, whether the patterns so far match that many.
  std::vector<bool> matches(effects_.size() + 1);
  matches[0] = true;
  for (const EffectCode& pattern : patterns) {
    std::vector<bool> next(matches.size());
    next[0] = !pattern.destination && matches[0];
    for (std::size_t i = 0; i < effects_.size(); ++i) {
      const Effect& effect = effects_[i];
      next[i + 1] = pattern.destination
                        ? matches[i] && !effect.is_deployment &&
                              is(pattern.destination, effect.destination) &&
                              is(pattern.data, effect.data) && is(pattern.value, effect.value)
                        : matches[i + 1] || next[i];
    }
    matches = std::move(next);
  }
  return matches.back();
}

}  // namespace cambrian::engine
