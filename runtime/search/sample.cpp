#include <chrono>
#include <condition_variable>
#include <future>
#include <limits>
#include <map>
#include <mutex>

#include "search/campaign.h"
#include "search/guide.h"
#include "support/hash.h"

namespace cambrian::search {
namespace {

constexpr std::uint64_t kNoBatch = std::numeric_limits<std::uint64_t>::max();

/// So many cases are blind before any is guided.
constexpr std::uint64_t kBlindStart = 4;
/// After so many rejections in a row, guidance makes some of the attempts.
constexpr std::uint64_t kRescueAfter = 64;

/// How many batches have been merged into the corpus that a batch starts from. The rest may be
/// running at the same time.
std::uint64_t horizon_of(std::uint64_t batch) {
  constexpr std::uint64_t kMostAtOnce = 64;
  return batch - std::min(batch / 2, kMostAtOnce - 1);
}

void add_counts(Tally& total, const Tally& more) {
  total.passed += more.passed;
  total.rejected += more.rejected;
  total.calls += more.calls;
  total.moves.resize(more.moves.size());
  for (std::size_t i = 0; i < more.moves.size(); ++i) {
    total.moves[i].completed += more.moves[i].completed;
    total.moves[i].reverted += more.moves[i].reverted;
    total.moves[i].skipped += more.moves[i].skipped;
    total.moves[i].rejected += more.moves[i].rejected;
  }
}

/// Case `i` is the `i`-th that is not rejected. Threads take batches of cases in any order. For a
/// count of runs, the results are merged in the order of the batches, up to the first that ends the
/// search, and each batch starts from a corpus that its index decides.
class Sampler {
 public:
  Sampler(const Subject& subject, const Plan& plan, Control& control)
      : subject_(subject),
        plan_(plan),
        control_(control),
        seed_(keccak256(std::to_string(plan.seed) + '\n' + subject.ir[subject.test.subject].name +
                        '\n' + subject.test.title)
                  .low()),
        runs_(plan.seconds ? kNoBatch : plan.runs) {
    corpora_[0] = std::make_shared<const Corpus>(subject.program);
  }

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
    total_.is_interrupted = control_.interrupted && total_.passed < runs_ && !total_.ends_search();
    // Under a time limit, a case that cannot be drawn matters only if none can.
    if (plan_.seconds && total_.passed == 0 && !total_.failure && !total_.is_interrupted)
      total_.gave_up_at = worst_step(0);
    return std::move(total_);
  }

 private:
  struct Worker {
    explicit Worker(const Sampler& s)
        : runner(s.subject_, s.plan_), guide(s.subject_, s.plan_, runner) {}

    Runner runner;
    Guide guide;
    bool needs_rescue = false;  ///< Whether the latest blind case did.
  };
  struct Result {
    Tally tally;
    Corpus learned;
    std::shared_ptr<const Corpus> base;
  };

  [[nodiscard]] bool must_stop(std::uint64_t batch) const {
    constexpr auto kRelaxed = std::memory_order_relaxed;
    return batch > last_batch_.load(kRelaxed) || is_time_up_.load(kRelaxed) ||
           control_.interrupted.load(kRelaxed);
  }

  void work() {
    try {
      Worker worker(*this);
      for (std::uint64_t batch = next_batch_++; batch * plan_.batch_size() < runs_;
           batch = next_batch_++) {
        const std::shared_ptr<const Corpus> base = corpus_for(batch);
        if (base == nullptr) break;
        worker.guide.start_batch(*base, Dice(~seed_, batch));
        Tally tally = run_batch(worker, batch);
        control_.cases += tally.passed;
        add(batch, {std::move(tally), worker.guide.corpus(), base});
        if (must_stop(batch + 1)) break;
      }
    } catch (...) {
      // The others must not wait for this thread's batch.
      const std::scoped_lock lock(mutex_);
      is_time_up_ = true;
      merged_.notify_all();
      throw;
    }
  }

  /// Null if the batch is no longer wanted.
  std::shared_ptr<const Corpus> corpus_for(std::uint64_t batch) {
    std::unique_lock lock(mutex_);
    if (plan_.seconds) return corpora_.rbegin()->second;
    merged_.wait(lock, [&] { return batches_merged_ >= horizon_of(batch) || must_stop(batch); });
    return batches_merged_ >= horizon_of(batch) ? corpora_.at(horizon_of(batch)) : nullptr;
  }

  Tally run_batch(Worker& worker, std::uint64_t batch) const {
    Tally tally;
    worker.needs_rescue = false;
    worker.runner.clear_counts();
    bool was_guided = false;
    const std::uint64_t first = batch * plan_.batch_size();
    const std::uint64_t end = std::min(runs_, first + plan_.batch_size());
    for (std::uint64_t index = first; index < end && !tally.ends_search(); ++index) {
      // However short the time, the first case runs.
      if (must_stop(batch) && (index > 0 || control_.interrupted)) break;
      worker.runner.chooser.set_state({Dice(seed_, index), index});
      Outcome outcome = Outcome::rejected;
      // At least every other case is blind.
      was_guided = !was_guided && worker.guide.is_due() && index >= kBlindStart;
      if (was_guided) {
        outcome = worker.guide.explore();
        tally.rejected += outcome == Outcome::rejected ? 1 : 0;
      }
      if (outcome == Outcome::rejected) outcome = draw(worker, batch, index, tally);
      tally.passed += outcome == Outcome::passed ? 1 : 0;
      if (engine::is_fault(outcome)) tally.failure = worker.runner.record;
    }
    tally.calls = worker.runner.calls();
    tally.moves = worker.runner.counts;
    return tally;
  }

  /// Makes attempts at one case until one is not rejected.
  Outcome draw(Worker& worker, std::uint64_t batch, std::uint64_t index, Tally& tally) const {
    const std::uint64_t blind_tries = std::exchange(worker.needs_rescue, false) ? 4 : kRescueAfter;
    for (std::uint64_t tries = 0; tries <= plan_.max_local_rejects; ++tries) {
      worker.needs_rescue = plan_.is_guided && tries >= blind_tries && tries % 2 == 0;
      const Outcome outcome = worker.needs_rescue ? worker.guide.rescue() : worker.guide.draw();
      if (outcome != Outcome::rejected) return outcome;
      ++tally.rejected;
      if (must_stop(batch) && (index > 0 || control_.interrupted)) return outcome;
    }
    if (!plan_.seconds) tally.gave_up_at = worst_step(index);
    return Outcome::rejected;
  }

  /// Repeats the blind attempts at one case, this time noting what rejects them.
  [[nodiscard]] std::size_t worst_step(std::uint64_t index) const {
    constexpr std::uint64_t kEnoughToTell = 4096;
    Runner runner(subject_, plan_);
    Rejections rejections(subject_);
    runner.chooser.set_state({Dice(seed_, index), index});
    for (std::uint64_t tries = 0;
         tries <= std::min<std::uint64_t>(plan_.max_local_rejects, kEnoughToTell); ++tries) {
      if (runner.begin(nullptr, Runner::Recording::none) == Outcome::rejected) {
        rejections.add(runner.machine.last_step());
      }
    }
    return rejections.worst_step();
  }

  void add(std::uint64_t batch, Result result) {
    const std::scoped_lock lock(mutex_);
    // Against the clock, there is no order to keep.
    if (plan_.seconds) batch = batches_merged_;
    if (plan_.seconds && result.tally.ends_search()) is_time_up_ = true;
    if (!plan_.seconds && result.tally.ends_search())
      last_batch_ = std::min(last_batch_.load(), batch);
    waiting_.emplace(batch, std::move(result));
    while (!total_.ends_search() && waiting_.contains(batches_merged_)) {
      Result next = std::move(waiting_.extract(batches_merged_).mapped());
      add_counts(total_, next.tally);
      total_.failure = std::move(next.tally.failure);
      total_.gave_up_at = next.tally.gave_up_at;
      auto corpus = std::make_shared<Corpus>(*corpora_.rbegin()->second);
      corpus->merge(next.learned, *next.base);
      corpora_[++batches_merged_] = std::move(corpus);
      corpora_.erase(corpora_.begin(), corpora_.lower_bound(horizon_of(batches_merged_)));
    }
    merged_.notify_all();
  }

  const Subject& subject_;
  const Plan& plan_;
  Control& control_;
  std::uint64_t seed_;
  std::uint64_t runs_;

  std::atomic<std::uint64_t> last_batch_ = kNoBatch;  ///< The first known to end the search.
  std::atomic<bool> is_time_up_ = false;
  std::atomic<std::uint64_t> next_batch_ = 0;
  std::mutex mutex_;
  std::condition_variable merged_;
  std::map<std::uint64_t, Result> waiting_;
  std::uint64_t batches_merged_ = 0;
  std::map<std::uint64_t, std::shared_ptr<const Corpus>> corpora_;  ///< By the batches merged.
  Tally total_;
};

}  // namespace

Tally sample(const Subject& subject, const Plan& plan, Control& control) {
  return Sampler(subject, plan, control).run();
}

}  // namespace cambrian::search
