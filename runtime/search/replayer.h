#pragma once

#include <functional>

#include "search/builder.h"
#include "search/finding.h"
#include "search/subject.h"

namespace cambrian::search {

/// Where a case failed, and for what kind of reason. Shrinking keeps this the same.
struct FailureKind {
  std::size_t step = 0;
  bool in_expression = false;
  /// The revert data that ended the case, less its arguments.
  std::optional<std::tuple<ir::Failure::Kind, std::uint32_t, ir::SignalId>> revert;

  bool operator==(const FailureKind&) const = default;
};

/// The ends that a range or a list gave one input of a case, or of one of its moves.
struct Bounds {
  std::optional<std::size_t> move;
  std::size_t input = 0;
  Domain domain;
  std::vector<Word> listed;  ///< The least values of the list, in order.
};

/// What a case did with given choices.
struct Replay {
  engine::Outcome outcome{};
  /// As they were used: a word outside its range is moved into it, a rejected move is left out, and
  /// a trace ends where it fails. An input that was never drawn is the simplest.
  Choice choices;
  std::vector<Bounds> bounds;
  bool is_in_range = true;
  bool has_rejected_move = false;
  FailureKind failure;  ///< Unless it passed.
};

/// Runs single cases of one test from their choices, and explains them.
class Replayer final : Builder::Listener {
 public:
  explicit Replayer(const Subject& subject);

  /// None of the choices may be open. A concrete invariant runs its script.
  Replay run(const Choice& choices) { return run(choices, nullptr); }
  /// Runs it, and tells all there is to tell.
  Finding explain(const Choice& choices);
  /// The choices of the latest case, with the addresses of instances spelt as such.
  ir::Example example(const Choice& choices);

  /// Spells the addresses of the latest case's instances as such.
  void spell(ir::TypeId id, ir::Value& value);
  /// From now on, a case that passes but does not meet this fails, at its first step.
  void demand(std::function<bool(const Choice&)> condition) { demand_ = std::move(condition); }

  [[nodiscard]] std::uint64_t work() const { return machine_.work(); }
  [[nodiscard]] const Subject& subject() const { return subject_; }
  engine::Machine& machine() { return machine_; }

 private:
  Replay run(const Choice& choices, Finding* finding);
  void run_moves(const Choice& choices, Finding* finding);
  void on_draw(const engine::DrawSite& site, Choice& record, const Word& built) override;
  [[nodiscard]] FailureKind failure_kind() const;
  void note_deeds(Finding& finding, std::size_t first, std::size_t end);
  std::string reason(Finding& finding);
  std::optional<ir::Revert> revert_of(const engine::Signalled* data);
  std::vector<ir::Value> values_of(ir::SignalId signal, const std::vector<Word>& words);

  const Subject& subject_;
  engine::Machine machine_;
  Builder builder_;
  Replay replay_;
  std::function<bool(const Choice&)> demand_;
  const Choice* given_ = nullptr;  ///< For the running case or move.
  std::optional<std::size_t> move_;
};

/// Makes every open choice the simplest.
void close(Choice& choice);

}  // namespace cambrian::search
