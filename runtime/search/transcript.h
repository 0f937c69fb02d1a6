#pragma once

#include "search/replayer.h"

namespace cambrian::search {

/// One thing that a call did. They are written down in the order of their kinds.
struct Fact {
  enum class Kind : std::uint8_t { reverts, returns, leaves, holds, sends, emits };

  Kind kind{};
  ir::Revert revert;      ///< Of `reverts`. For `emits`, it has the event in place of an error.
  ir::MemberId member{};  ///< Of `leaves`.
  /// The result; a destination, a value and data; a member's value; an instance and its balance.
  std::vector<ir::Value> values;

  bool operator==(const Fact&) const = default;
};

/// All that can be seen of one call by a step.
struct Transaction {
  const ir::Call* call = nullptr;
  std::vector<ir::Value> operands;  ///< As in a `Deed`.
  std::vector<Fact> facts;
};

/// Runs single cases of one test, and writes down every call.
class Transcriber final : engine::Observer {
 public:
  Transcriber(const ir::Module& ir, const ir::Test& test);

  /// Empty if a value was too large to write down.
  std::optional<std::vector<Transaction>> run(const ir::Example& example);

 private:
  void before(const engine::Instruction& instruction) override;
  void open(const engine::Instruction& begin);
  void note_revert();
  void note_success(engine::Register result);
  ir::Value value_of(ir::TypeId type, const Word& word);

  ir::Test test_;
  Subject subject_;
  Replayer replayer_;
  std::vector<Transaction> calls_;
  const engine::Instruction* begun_ = nullptr;  ///< The start of the running call.
  bool is_too_large_ = false;
};

}  // namespace cambrian::search
