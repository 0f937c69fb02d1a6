#include <chrono>

#include "search/builder.h"
#include "search/campaign.h"

namespace cambrian::search {
namespace {

/// Enumeration runs on one thread, so beyond this it is left to sampling.
constexpr std::uint64_t kLargestDomain = 1U << 20U;

/// Counts through the choices like the wheels of an odometer. A range that depends on an earlier
/// input is a wheel whose size changes.
class Odometer final : public Chooser {
 public:
  Word word(const Domain& domain, const engine::DrawSite& /*site*/) override {
    return domain.low + turn(domain.high - domain.low);
  }
  std::size_t one_of(std::size_t count, bool is_recursive) override {
    return turn(is_recursive ? kLargestDomain : count - 1);
  }
  std::size_t size(const Shape& /*sequence*/, const engine::DrawSite& /*site*/) override {
    return turn(kLargestDomain);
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

  std::uint64_t turn(const Word& last) {
    if (used_ == wheels_.size()) {
      wheels_.push_back({.size = std::min<Word>(last, kLargestDomain).low() + 1});
    }
    return wheels_[used_++].offset;
  }

  std::vector<Wheel> wheels_;
  std::size_t used_ = 0;
};

}  // namespace

std::optional<Tally> enumerate(const Subject& subject, const Plan& plan, Control& control) {
  if (subject.test.is_invariant()) return std::nullopt;
  const std::uint64_t limit = plan.seconds ? kLargestDomain : std::min(plan.runs, kLargestDomain);
  engine::Machine machine(subject.program);
  Odometer odometer;
  Builder builder(machine, &odometer);
  Choice record;
  Rejections rejections(subject);
  Tally tally;
  // Half of the time is kept for sampling, in case the domain is too slow to get through.
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(plan.seconds.value_or(0) / 2);
  for (bool has_next = true; has_next; has_next = odometer.advance()) {
    if (plan.seconds && std::chrono::steady_clock::now() > deadline) return std::nullopt;
    builder.aim(subject.shapes.root(), 0, nullptr, &record);
    const engine::Outcome outcome = machine.start(builder);
    tally.calls = machine.calls();
    if (odometer.estimate() > limit || tally.passed + tally.rejected == limit) return std::nullopt;
    if (outcome == engine::Outcome::passed) {
      ++tally.passed;
    } else if (outcome == engine::Outcome::rejected) {
      ++tally.rejected;
      rejections.add(machine.last_step());
    } else {
      tally.failure = std::move(record);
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
