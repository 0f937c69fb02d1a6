#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/value.h"

namespace cambrian::ir {

enum class Status : std::uint8_t { passed, failed, gave_up, skipped, error };

/// A value for each input of a case or an action, in their order.
using Inputs = std::vector<Value>;

/// One move of an invariant.
struct Move {
  std::size_t action = 0;
  Inputs inputs;

  bool operator==(const Move&) const = default;
};

/// All that is drawn for one case. Only that of an invariant has moves.
struct Example {
  Inputs inputs;
  std::vector<Move> moves;

  bool operator==(const Example&) const = default;
};

/// Each input's name, and its value as the language writes it.
std::vector<std::pair<std::string, std::string>> named_inputs(const Module& ir,
                                                              const std::vector<Input>& inputs,
                                                              const Inputs& values);

/// One case of a fuzz instance or an invariant as a concrete test, which keeps the assumptions.
Test concrete_case(Module& ir, const Test& test, const Example& example);

/// How the moves of one action ended, over all traces.
struct MoveCounts {
  std::uint64_t completed = 0;
  std::uint64_t reverted = 0;
  std::uint64_t skipped = 0;
  std::uint64_t rejected = 0;
};

/// What a consumer found when it ran a test.
struct Verdict {
  Status status = Status::error;
  std::uint64_t cases = 0;
  std::optional<std::uint64_t> rejected;  ///< Foundry does not tell.
  std::uint64_t calls = 0;
  double seconds = 0;
  std::optional<Span> where;  ///< The step at fault.
  std::string reason;
  std::optional<Example> counterexample;
  std::vector<MoveCounts> moves;  ///< By action.
};

/// How a failure names a step: `Jar.cam:12: call tip(n)`.
std::string step_label(const Sources& sources, Span span);

/// The routes that a case calls up to its first step at `stop`, or in all.
std::uint64_t count_calls(const Case& test, std::optional<Span> stop = std::nullopt);

/// Revert data.
struct Revert {
  Failure::Kind kind = Failure::Kind::empty;
  std::uint32_t code = 0;  ///< The `N` of `throw N`, or a panic's code.
  SignalId error{};
  std::vector<Value> arguments;

  bool operator==(const Revert&) const = default;
};

std::string describe(const Module& ir, const Revert& data);

/// What a consumer saw at the step that failed a case.
struct Observation {
  std::optional<Revert> expression_failure;  ///< Set if the step's own expressions failed.
  std::optional<Revert> call_revert;         ///< Of the latest call.
  std::vector<Value> operands;               ///< The values of `observed_operands`.
};

/// The expressions whose values explain why a step failed.
Exprs observed_operands(const Module& ir, const Step& step);

/// The reason for a failure, in the words that the Foundry harnesses use too.
std::string explain(const Module& ir, const Step& step, const Observation& seen);

/// The reason that every consumer gives for an exhausted case, whose status is `error`.
inline constexpr std::string_view kExhausted =
    "the case is exhausted: its calls nest more than 64 deep, or it needs more work than a block "
    "could pay for";

/// The words before the expected value of a comparison: none for `==`, else such as `at most `.
std::string_view expected_relation(Op op);

}  // namespace cambrian::ir
