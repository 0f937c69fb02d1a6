#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/verdict.h"

namespace cambrian::search {

/// A step that a case carried out, with the values that it had.
struct Deed {
  std::size_t step = 0;             ///< Among `ir::all_steps`.
  std::optional<std::size_t> move;  ///< Empty outside the trace of an invariant.
  /// Of a `Call`: its destination, sender and value, then its arguments. Of a `Pin` or a
  /// `SetBalance`: its destination and value. Of a `Bind` or a `SetBlock`: the value.
  std::vector<ir::Value> operands;
  bool reverted = false;

  [[nodiscard]] const ir::Value& sender() const { return operands[1]; }
  [[nodiscard]] const Word& payment() const { return operands[2].word; }
  [[nodiscard]] std::span<const ir::Value> arguments() const {
    return std::span{operands}.subspan(3);
  }
};

/// A call in words, with the name of its instance unless that is of the test's subject.
std::string call_text(const ir::Module& ir, const ir::Case& test, const ir::Call& call,
                      const Deed& deed);
/// What follows the name and the arguments of a call.
std::string circumstances(const ir::Module& ir, const Deed& call);

struct Log {
  ir::SignalId event{};
  std::vector<ir::Value> arguments;
};

/// A send, a transfer or a deployment.
struct Effect {
  Word destination;
  Word value;
  std::string data;
  bool is_deployment = false;
};

/// A verdict, and what else the built-in engine can tell.
struct Finding {
  ir::Verdict verdict;
  bool covers_domain = false;
  bool is_interrupted = false;
  std::uint64_t shrink_steps = 0;

  // These describe the counterexample.
  std::optional<std::size_t> failed_step;  ///< Among `ir::all_steps`.
  std::optional<ir::Revert> expression_failure;
  std::vector<Deed> history;
  std::vector<Log> logs;  ///< Of the latest call that keeps them, as are the effects.
  std::vector<Effect> effects;
};

}  // namespace cambrian::search
