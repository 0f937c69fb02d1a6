#include <chrono>
#include <future>
#include <limits>
#include <map>
#include <mutex>

#include "search/campaign.h"
#include "search/random_chooser.h"
#include "support/hash.h"

namespace cambrian::search {
namespace {

constexpr std::uint64_t kBatchSize = 2048;
constexpr std::uint64_t kNoBatch = std::numeric_limits<std::uint64_t>::max();

/// Case `i` is the `i`-th that is not rejected. Threads take batches of cases in any order, and the
/// tallies are added in the order of the batches, up to the first that ends the search.
class Sampler {
 public:
  Sampler(const ir::Module& ir, const ir::Test& test, const engine::Program& program,
          const Plan& plan, Control& control)
      : ir_(ir),
        test_(test),
        program_(program),
        plan_(plan),
        control_(control),
        dictionary_(ir, test),
        seed_(
            keccak256(std::to_string(plan.seed) + '\n' + ir[test.subject].name + '\n' + test.title)
                .low()),
        runs_(plan.seconds ? kNoBatch : plan.runs) {}

  Tally run() {
    if (!plan_.is_long()) {
      work();
    } else {
      std::vector<std::future<void>> workers(plan_.jobs);
      for (std::future<void>& worker : workers)
        worker = std::async(std::launch::async, [this] { work(); });
      if (plan_.seconds) {
        workers[0].wait_for(std::chrono::duration<double>(*plan_.seconds));
        is_time_up_ = true;
      }
      for (std::future<void>& worker : workers) worker.get();
    }
    // Under a time limit, a case that cannot be drawn matters only if none can.
    if (plan_.seconds && total_.passed == 0 && !total_.failure && !total_.is_interrupted)
      total_.gave_up_at = worst_step();
    return std::move(total_);
  }

 private:
  struct Worker {
    explicit Worker(const Sampler& s)
        : machine(s.program_),
          builder(s.ir_, s.test_, RandomChooser(s.dictionary_, s.seed_, s.plan_.max_size)) {}

    engine::Outcome attempt() {
      builder.chooser().start_attempt();
      return builder.run(machine);
    }

    engine::Machine machine;
    Builder<RandomChooser> builder;
  };

  [[nodiscard]] bool must_stop(std::uint64_t batch) const {
    constexpr auto kRelaxed = std::memory_order_relaxed;
    return batch > last_batch_.load(kRelaxed) || is_time_up_.load(kRelaxed) ||
           control_.interrupted.load(kRelaxed);
  }

  void work() {
    Worker worker(*this);
    for (std::uint64_t batch = next_batch_++; batch * kBatchSize < runs_; batch = next_batch_++) {
      Tally tally = run_batch(worker, batch);
      control_.cases += tally.passed;
      add(batch, std::move(tally));
      if (must_stop(batch + 1)) break;
    }
  }

  Tally run_batch(Worker& worker, std::uint64_t batch) const {
    Tally tally;
    const std::uint64_t end = std::min(runs_, (batch + 1) * kBatchSize);
    for (std::uint64_t index = batch * kBatchSize; index < end; ++index) {
      worker.builder.chooser().start_case(index);
      engine::Outcome outcome = engine::Outcome::rejected;
      for (std::uint64_t tries = 0;
           outcome == engine::Outcome::rejected && tries <= plan_.max_local_rejects; ++tries) {
        // However short the time, the first case runs.
        if (must_stop(batch) && (index > 0 || control_.interrupted)) return tally;
        outcome = worker.attempt();
        tally.rejected += outcome == engine::Outcome::rejected ? 1 : 0;
      }
      if (outcome == engine::Outcome::passed) {
        ++tally.passed;
      } else if (outcome != engine::Outcome::rejected) {
        tally.failure = worker.builder.choices();
        break;
      } else if (!plan_.seconds) {
        tally.gave_up_at = worst_step(index);
        break;
      }
    }
    return tally;
  }

  /// Repeats the attempts at one case, this time noting what rejects them.
  [[nodiscard]] std::size_t worst_step(std::uint64_t index = 0) const {
    constexpr std::uint64_t kEnoughToTell = 4096;
    Worker worker(*this);
    Rejections rejections(test_);
    worker.builder.chooser().start_case(index);
    for (std::uint64_t tries = 0;
         tries <= std::min<std::uint64_t>(plan_.max_local_rejects, kEnoughToTell); ++tries) {
      if (worker.attempt() == engine::Outcome::rejected) rejections.add(worker.machine);
    }
    return rejections.worst_step();
  }

  void add(std::uint64_t batch, Tally tally) {
    const std::scoped_lock lock(mutex_);
    if (tally.failure || tally.gave_up_at) last_batch_ = std::min(last_batch_.load(), batch);
    waiting_.emplace(batch, std::move(tally));
    for (; batches_added_ <= last_batch_ && waiting_.contains(batches_added_); ++batches_added_) {
      const Tally& next = waiting_.at(batches_added_);
      total_.passed += next.passed;
      total_.rejected += next.rejected;
      total_.failure = next.failure;
      total_.gave_up_at = next.gave_up_at;
      waiting_.erase(batches_added_);
    }
    total_.is_interrupted =
        control_.interrupted && total_.passed < runs_ && !total_.failure && !total_.gave_up_at;
  }

  const ir::Module& ir_;
  const ir::Test& test_;
  const engine::Program& program_;
  const Plan& plan_;
  Control& control_;
  Dictionary dictionary_;
  std::uint64_t seed_;
  std::uint64_t runs_;

  std::atomic<std::uint64_t> last_batch_ =
      kNoBatch;  ///< The first that is known to end the search.
  std::atomic<bool> is_time_up_ = false;
  std::atomic<std::uint64_t> next_batch_ = 0;
  std::mutex mutex_;
  std::map<std::uint64_t, Tally> waiting_;
  std::uint64_t batches_added_ = 0;
  Tally total_;
};

}  // namespace

bool Plan::is_long() const { return seconds || runs > kBatchSize; }

Tally sample(const ir::Module& ir, const ir::Test& test, const engine::Program& program,
             const Plan& plan, Control& control) {
  return Sampler(ir, test, program, plan, control).run();
}

}  // namespace cambrian::search
