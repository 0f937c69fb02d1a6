#include "search/guide.h"

#include "search/mutate.h"

namespace cambrian::search {
namespace {

using Recording = Runner::Recording;

// Work is counted in instructions of the machine, so that it is the same on every run.
constexpr std::uint64_t kWorkForTurn = 200;
constexpr std::uint64_t kWorkForMove = 100;
constexpr std::uint64_t kCostOfTracing = 6;
constexpr std::uint64_t kLeastSolving = 24'000;
constexpr std::uint64_t kMostSolving = 800'000;

/// Guidance works this many times as much as blind drawing, until it has been fruitless for so
/// much work for each edge of the program. Then its share falls, to no less than the least.
constexpr double kFullShare = 8;
constexpr double kPatienceForEdge = 60'000;
constexpr double kLeastShare = 1.0 / 32;
/// Blind traces seldom come to a deep state, and guided ones cost little more.
constexpr double kLeastShareOfTraces = 0.75;

constexpr std::size_t kLongestNewTrace = 24;

/// Where solving is of no help, mutation has to do it all.
unsigned mutations_after(const ir::Test& test, std::uint64_t effort, bool is_solving) {
  const std::uint64_t most = test.is_invariant() ? 3 : 32;
  const std::uint64_t wanted =
      is_solving ? effort / (8 * kLeastSolving) : 1 + (effort / kLeastSolving);
  return static_cast<unsigned>(std::min(wanted, most));
}

}  // namespace

Guide::Guide(const Subject& subject, const Plan& plan, Runner& runner)
    : subject_(subject),
      plan_(plan),
      runner_(runner),
      coverage_(runner.machine),
      tracer_(runner.machine, plan.max_size) {
  if (plan.is_guided) runner.coverage = &coverage_;
}

void Guide::start_batch(const Corpus& known, const Dice& dice) {
  coverage_.adopt(known);
  if (plan_.is_guided) coverage_.glance();
  dice_ = dice;
  blind_work_ = 0;
  next_turn_ = plan_.is_guided ? 0 : ~std::uint64_t{0};
  credit_ = 0;
  mutations_left_ = 0;
  stuck_.reset();
  lead_.reset();
  follow_up_ = nullptr;
  tracer_.clear();
}

void Guide::repeat(const RandomChooser::State& state) {
  const Runner::Uncounted uncounted(runner_);
  runner_.chooser.set_state(state);
  coverage_.measure();
  runner_.begin(nullptr, Recording::changes);
  for (coverage_.harvest(runner_.record); runner_.goes_on(); coverage_.harvest(runner_.record)) {
    runner_.step(nullptr);
  }
  coverage_.glance();
}

template <class Action>
Outcome Guide::take_turn(const Action& action) {
  const RandomChooser::State blind = runner_.chooser.state();
  const std::uint64_t before = runner_.machine.work();
  constexpr std::uint64_t kYoungest = 8;
  runner_.chooser.set_state({Dice(dice_.next()), std::max(blind.age, kYoungest)});
  coverage_.measure();
  work_ = kWorkForTurn;
  const Outcome outcome = action();
  work_ += 2 * (runner_.machine.work() - before);
  coverage_.glance();
  runner_.chooser.suggest({}, {});
  runner_.chooser.set_state(blind);
  return outcome;
}

Outcome Guide::explore() {
  const Outcome outcome = take_turn([&] {
    if (mutations_left_ == 0) return take_up_lead();
    --mutations_left_;
    return play(mutant_of(*example_));
  });
  Corpus& known = coverage_.corpus;
  if (lead_) known.leads[*lead_].effort += work_;
  known.fruitless_work += work_;
  const double patience = kPatienceForEdge * static_cast<double>(known.leads.size()) /
                          static_cast<double>(known.fruitless_work);
  const double share =
      std::clamp(kFullShare * patience * patience,
                 subject_.test.is_invariant() ? kLeastShareOfTraces : kLeastShare, kFullShare);
  const std::uint64_t on_credit = std::min(work_, credit_);
  credit_ -= on_credit;
  next_turn_ += static_cast<std::uint64_t>(static_cast<double>(work_ - on_credit) / share);
  return outcome;
}

std::optional<engine::Edge> Guide::choose_lead() {
  const std::vector<Lead>& leads = coverage_.corpus.leads;
  std::optional<engine::Edge> chosen;
  std::uint64_t least = 0;
  for (engine::Edge edge = 0; edge < leads.size(); ++edge) {
    const Lead& lead = leads[edge];
    if (lead.example == nullptr) continue;
    const std::uint64_t open_weight = lead.is_computed ? 1 : 4;
    const std::uint64_t score = (lead.effort + kLeastSolving + dice_.below(kLeastSolving)) *
                                (lead.is_covered ? 24 : open_weight);
    if (chosen && score >= least) continue;
    chosen = edge;
    least = score;
  }
  work_ += leads.size();
  return chosen;
}

Outcome Guide::take_up_lead() {
  example_ = std::exchange(follow_up_, nullptr);
  if (example_ == nullptr) {
    lead_ = dice_.one_in(4) ? std::nullopt : choose_lead();
    if (lead_ && engine::is_fault(trim(*lead_))) return runner_.outcome();
    example_ = lead_ ? coverage_.corpus.leads[*lead_].example : nullptr;
  }
  // What a few more moves would need in order to go further is worth solving for as well.
  const bool is_open = lead_ && !coverage_.corpus.leads[*lead_].is_covered &&
                       coverage_.corpus.leads[*lead_].is_computed;
  std::optional<Choice> extended;
  if (example_ != nullptr && example_->has_trace() && dice_.one_in(is_open ? 8 : 2)) {
    extended = *example_;
    extended->moves().resize(extended->moves().size() + 1 + dice_.below(4));
  }
  const Outcome traced = trace(extended ? &*extended : example_.get());
  if (engine::is_fault(traced)) return traced;
  file_leads();
  if (example_ == nullptr) example_ = std::make_shared<const Choice>(runner_.record);
  const std::uint64_t effort = lead_ ? coverage_.corpus.leads[*lead_].effort : 0;
  const std::optional<std::size_t> goal =
      choose_goal(extended && dice_.one_in(2) ? example_->moves().size() + 1 : 0);
  const bool is_lead = goal && lead_ && tracer_.tape().conditions[*goal].edge == (*lead_ ^ 1U);
  const std::optional<Choice> flipped =
      goal ? flip(*goal,
                  is_lead ? std::clamp(effort / 2, kLeastSolving, kMostSolving) : kLeastSolving / 2)
           : std::nullopt;
  mutations_left_ = mutations_after(subject_.test, effort, is_lead);
  if (!flipped) return play(mutant_of(*example_));
  // Some faults need several edges at once that have each been taken already.
  if (!is_lead && dice_.one_in(2)) follow_up_ = std::make_shared<const Choice>(*flipped);
  return play(*flipped);
}

Outcome Guide::trim(engine::Edge edge) {
  constexpr unsigned kTries = 10;
  const Lead& lead = coverage_.corpus.leads[edge];
  // The first attempt at an edge often settles it.
  if (!subject_.test.is_invariant() || (!lead.is_covered && lead.effort == 0))
    return Outcome::passed;
  const Runner::Uncounted uncounted(runner_);
  coverage_.reopen(edge, true);
  Outcome outcome = Outcome::passed;
  for (unsigned i = 0; i < kTries && lead.example->moves().size() > 1 && !engine::is_fault(outcome);
       ++i) {
    Choice shorter = *lead.example;
    std::vector<Choice>& moves = shorter.moves();
    const std::size_t count =
        1 + dice_.below(std::max<std::size_t>((moves.size() - 1) >> dice_.below(5), 1));
    const auto first =
        moves.begin() + static_cast<std::ptrdiff_t>(dice_.below(moves.size() - count));
    moves.erase(first, first + static_cast<std::ptrdiff_t>(count));
    work_ += kWorkForMove * follow(shorter);
    outcome = runner_.outcome();
  }
  coverage_.reopen(edge, false);
  return outcome;
}

Outcome Guide::trace(const Choice* given) {
  const Runner::Uncounted uncounted(runner_);
  const std::uint64_t before = runner_.machine.work();
  tracer_.start(runner_.builder);
  runner_.begin(given, Recording::all);
  tracer_.end_part(false);
  coverage_.harvest(runner_.record);
  if (subject_.test.is_invariant()) {
    const std::size_t count =
        given != nullptr ? given->moves().size() : 1 + dice_.below(kLongestNewTrace);
    for (std::size_t i = 0; i < count && runner_.goes_on(); ++i) {
      const Outcome outcome = runner_.step(given != nullptr ? &given->moves()[i] : nullptr);
      tracer_.end_part(outcome == Outcome::rejected || runner_.machine.move_was_idle());
      coverage_.harvest(runner_.record);
      work_ += kWorkForMove;
    }
  }
  tracer_.stop(runner_.builder);
  work_ += kCostOfTracing * (runner_.machine.work() - before);
  return runner_.outcome();
}

Choice Guide::mutant_of(const Choice& example) {
  const std::vector<Lead>& leads = coverage_.corpus.leads;
  const Example other = leads.empty() ? nullptr : dice_.pick(leads).example;
  const Material material{other != nullptr ? *other : example, tracer_.tape(), plan_.max_size};
  Choice mutant = example;
  // A trace is worth extending as it is.
  if (example.has_trace() && dice_.one_in(3)) return mutant;
  for (bool goes_on = true; goes_on; goes_on = dice_.one_in(3)) mutate(mutant, material, dice_);
  return mutant;
}

std::size_t Guide::follow(const Choice& given) {
  runner_.begin(&given, Recording::changes);
  coverage_.harvest(runner_.record);
  std::size_t made = 0;
  for (std::size_t i = 0; runner_.goes_on() && i < given.moves().size(); ++i) {
    made += runner_.step(&given.moves()[i]) == Outcome::rejected ? 0 : 1;
    coverage_.harvest(runner_.record);
  }
  return made;
}

Outcome Guide::play(const Choice& given) {
  runner_.chooser.suggest(tracer_.tape().numbers, tracer_.tape().addresses);
  const std::size_t made = follow(given);
  work_ += kWorkForMove * plan_.depth;
  if (runner_.goes_on()) extend(given, plan_.depth - made);
  return runner_.outcome();
}

/// Spends the rest of the trace's moves on short continuations from a snapshot, which moves on
/// whenever one makes progress.
void Guide::extend(const Choice& given, std::size_t moves_left) {
  const std::size_t longest = dice_.one_in(3) ? moves_left : 1 + dice_.below(6);
  runner_.save(snapshot_);
  for (std::size_t tail = 0; moves_left > 0 && runner_.goes_on();) {
    Choice repeated;
    if (!given.moves().empty() && dice_.one_in(6)) {
      repeated = dice_.one_in(2) ? given.moves().back() : dice_.pick(given.moves());
      if (dice_.one_in(2)) mutate(repeated, {given, tracer_.tape(), plan_.max_size}, dice_);
    }
    const Outcome outcome = runner_.step(&repeated);
    const bool is_progress = coverage_.harvest(runner_.record);
    if (engine::is_fault(outcome)) return;
    moves_left -= outcome == Outcome::rejected ? 0 : 1;
    if (is_progress) {
      runner_.save(snapshot_);
      tail = 0;
    } else if (outcome != Outcome::rejected && ++tail == longest) {
      runner_.restore(snapshot_);
      tail = 0;
    }
  }
}

Outcome Guide::rescue() {
  Example& accepted = coverage_.corpus.accepted;
  const Outcome outcome = take_turn([&] {
    if (accepted != nullptr && dice_.one_in(4)) return play(mutant_of(*accepted));
    const Outcome traced = trace(stuck_ && !dice_.one_in(16) ? &*stuck_ : nullptr);
    if (engine::is_fault(traced)) return traced;
    // The last condition rejected the case, unless that went by a truth computed earlier.
    constexpr std::size_t kRecentConditions = 8;
    const std::vector<Condition>& conditions = tracer_.tape().conditions;
    std::optional<Choice> flipped;
    if (!conditions.empty() && traced == Outcome::rejected) {
      const std::size_t back =
          dice_.one_in(4) ? dice_.below(std::min(conditions.size(), kRecentConditions)) : 0;
      const std::size_t goal = conditions.size() - 1 - back;
      if (conditions[goal].may_flip) flipped = flip(goal, kLeastSolving);
    }
    return play(flipped ? *flipped : mutant_of(runner_.record));
  });
  stuck_ = outcome == Outcome::rejected ? std::optional{runner_.record} : std::nullopt;
  if (outcome == Outcome::passed) accepted = std::make_shared<const Choice>(runner_.record);
  return outcome;
}

}  // namespace cambrian::search
