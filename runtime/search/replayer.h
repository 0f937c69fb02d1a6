#pragma once

#include "search/choices.h"

namespace cambrian::search {

/// Where a case failed, and for what kind of reason. Shrinking keeps this the same.
struct FailureKind {
  std::size_t step = 0;
  bool in_expression = false;
  /// The revert data that ended the case, less its arguments.
  std::optional<std::tuple<ir::Revert::Kind, std::uint32_t, ir::SignalId>> revert;

  bool operator==(const FailureKind&) const = default;
};

/// What a case did with given inputs.
struct Replay {
  engine::Outcome outcome{};
  ir::Inputs inputs;     ///< As they were used: an input outside its range is moved into it.
  bool is_exact = true;  ///< No input had to be moved.
  FailureKind failure;   ///< Unless it passed.
};

/// Runs single cases of one test from their inputs, and explains them.
class Replayer {
 public:
  Replayer(const ir::Module& ir, const ir::Test& test, const engine::Program& program)
      : ir_(ir), test_(test), program_(program), machine_(program), builder_(ir, test, {}) {}

  Replay run(const Choices& choices);
  Replay run(const ir::Inputs& inputs) { return run(encode(ir_, test_, inputs)); }

  // These concern the latest case.
  [[nodiscard]] const std::vector<std::vector<Domain>>& domains() const {
    return builder_.domains();
  }
  /// Why it failed.
  std::string reason();
  /// Its calls, up to the step at which it stopped, as the language writes them.
  std::vector<std::string> calls();

  [[nodiscard]] const ir::Module& ir() const { return ir_; }
  [[nodiscard]] const ir::Test& test() const { return test_; }

 private:
  struct Chooser {
    Word choose(const Domain& domain, const Position& position);

    const Choices* choices = nullptr;
    std::vector<std::size_t> used;
    bool is_exact = true;
  };

  const ir::Module& ir_;
  const ir::Test& test_;
  const engine::Program& program_;
  engine::Machine machine_;
  Builder<Chooser> builder_;
};

}  // namespace cambrian::search
