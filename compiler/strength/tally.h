#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "ir/module.h"

namespace cambrian::strength {

/// Hears the probes of one module, from any thread.
class Tally {
 public:
  /// One outcome of a condition.
  using Way = std::size_t;
  static constexpr std::size_t kMostSamples = 10'000;

  /// The tally must outlive the module's runs.
  explicit Tally(ir::Module& ir);

  /// An expression with the same value as the one given, and where its news goes.
  struct Probe {
    ir::ExprId value;
    std::size_t place = 0;
  };
  /// The place is the way of a false condition. That of a true one comes next.
  Probe count(ir::Module& ir, ir::ExprId condition);
  /// Keeps the first values of a word.
  Probe sample(ir::Module& ir, ir::ExprId word);

  [[nodiscard]] std::uint64_t operator[](Way way) const { return counts_[way]; }
  [[nodiscard]] const std::vector<Word>& samples(std::size_t place) const {
    return samples_[place];
  }
  void clear_counts();

 private:
  ir::ExprId probe(ir::Module& ir, ir::ExprId value, std::uint64_t point);
  void hear(const Word& value, std::uint64_t point);

  Map<ir::TypeId, ir::FunctionId> functions_;
  std::deque<std::atomic<std::uint64_t>> counts_;
  std::mutex mutex_;
  std::vector<std::vector<Word>> samples_;
};

}  // namespace cambrian::strength
