#include "search/campaign.h"

namespace cambrian::search {
namespace {

/// Enumeration runs on one thread, so beyond this it is left to sampling.
constexpr std::uint64_t kLargestDomain = 1U << 20U;

/// Counts through the choices like the wheels of an odometer. A range that depends on an earlier
/// input is a wheel whose size changes.
class Odometer {
 public:
  Word choose(const Domain& domain, const Position& /*position*/) {
    if (used_ == wheels_.size()) {
      const Word span = domain.high - domain.low;
      const bool is_small = domain.kind != Domain::Kind::size && span < kLargestDomain;
      wheels_.push_back({.size = is_small ? span.low() + 1 : kLargestDomain + 1});
    }
    return domain.low + wheels_[used_++].offset;
  }

  /// The number of cases, if every range stays as it was in the latest. It saturates.
  [[nodiscard]] std::uint64_t estimate() const {
    std::uint64_t product = 1;
    for (const Wheel& wheel : wheels_) product = std::min(product * wheel.size, kLargestDomain + 1);
    return product;
  }

  /// False once every case has been run.
  bool advance() {
    used_ = 0;
    while (!wheels_.empty() && ++wheels_.back().offset == wheels_.back().size) wheels_.pop_back();
    return !wheels_.empty();
  }

 private:
  struct Wheel {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  std::vector<Wheel> wheels_;
  std::size_t used_ = 0;
};

}  // namespace

std::optional<Tally> enumerate(const ir::Module& ir, const ir::Test& test,
                               const engine::Program& program, const Plan& plan, Control& control) {
  const std::uint64_t limit = plan.seconds ? kLargestDomain : std::min(plan.runs, kLargestDomain);
  engine::Machine machine(program);
  Builder<Odometer> builder(ir, test, {});
  Rejections rejections(test);
  Tally tally;
  for (bool has_next = true; has_next; has_next = builder.chooser().advance()) {
    const engine::Outcome outcome = builder.run(machine);
    if (builder.chooser().estimate() > limit || tally.passed + tally.rejected == limit)
      return std::nullopt;
    if (outcome == engine::Outcome::passed) {
      ++tally.passed;
    } else if (outcome == engine::Outcome::rejected) {
      ++tally.rejected;
      rejections.add(machine);
    } else {
      tally.failure = builder.choices();
      return tally;
    }
    tally.is_interrupted = control.interrupted.load(std::memory_order_relaxed);
    if (tally.is_interrupted) return tally;
  }
  control.cases += tally.passed;
  tally.covers_domain = true;
  if (tally.passed == 0) tally.gave_up_at = rejections.worst_step();
  return tally;
}

}  // namespace cambrian::search
