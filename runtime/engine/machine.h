#pragma once

#include <optional>

#include "engine/bytecode.h"
#include "engine/world.h"

namespace cambrian::engine {

/// Past either limit a case is *exhausted*. A block of 60 million gas cannot pay for as much.
inline constexpr std::int64_t kMostSteps = 100'000'000;
inline constexpr std::size_t kMostMapEntries = 1'000'000;

enum class Outcome : std::uint8_t { passed, rejected, failed, exhausted };

class Machine;

/// Supplies the inputs of a case as it asks for them.
class InputSource {
 public:
  InputSource() = default;
  InputSource(const InputSource&) = delete;
  InputSource& operator=(const InputSource&) = delete;
  InputSource(InputSource&&) = delete;
  InputSource& operator=(InputSource&&) = delete;
  virtual ~InputSource() = default;

  /// A word, or the handle of a map that it has built in the machine's world.
  virtual Word draw(const DrawSite& site, Machine& machine) = 0;
};

/// Runs the cases of one program, one at a time. Each thread needs its own.
class Machine {
 public:
  explicit Machine(const Program& program)
      : program_(program),
        registers_(program.registers),
        world_(program.slot_count, program.uses_balances) {}

  Outcome run(InputSource& inputs);

  [[nodiscard]] const Word& operator[](Register index) const { return registers_[index]; }
  World& world() { return world_; }

  // These describe the latest case, if it did not pass.
  [[nodiscard]] std::size_t last_step() const;
  /// What the step's own expression failed with, if it did.
  [[nodiscard]] const ir::Revert* expression_failure() const {
    return expression_failed_ ? &revert_ : nullptr;
  }
  /// What the latest call reverted with, if it did.
  [[nodiscard]] const ir::Revert* call_revert() const {
    return call_reverted_ ? &revert_ : nullptr;
  }

 private:
  const Instruction* raise(const Instruction* at);
  const Instruction* panic(const Instruction* at, Panic code);
  const Instruction* fail(const Instruction* at, const FailureCode& failure);
  const Instruction* stop(const Instruction* at, Outcome outcome);
  const Instruction* assign(const Instruction* at, const Checked& result);
  const Instruction* assign_narrow(const Instruction* at, DoubleLimb result);
  const Instruction* compute(const Instruction* at);
  const Instruction* run_world(const Instruction* at);
  void begin_call(const Instruction& at, const Instruction* handler);
  void log(const Instruction& at);
  std::span<const Word> gather(const Registers& list);
  [[nodiscard]] bool reverted_with(const FailureCode& expected);
  [[nodiscard]] bool logged(const std::vector<LogCode>& expected);

  const Program& program_;
  std::vector<Word> registers_;
  World world_;
  std::vector<const Instruction*> returns_;
  std::vector<Word> gathered_;
  std::vector<Word> logs_;  ///< Of the latest call: each is its event, its size and its arguments.

  bool in_call_ = false;
  const Instruction* handler_ = nullptr;  ///< Where a revert of the running call goes on.
  ir::Revert revert_;
  bool call_reverted_ = false;
  bool expression_failed_ = false;
  Outcome outcome_ = Outcome::passed;
  const Instruction* stopped_at_ = nullptr;  ///< In the code of the steps.
};

}  // namespace cambrian::engine
