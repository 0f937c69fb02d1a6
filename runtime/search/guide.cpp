#include "search/guide.h"

#include "search/mutate.h"
#include "search/solver.h"

namespace cambrian::search {
namespace {

using Recording = Runner::Recording;

// Work is counted in instructions of the machine, so that it is the same on every run.
/// Each new lead earns this much, so that even a short search follows them all.
constexpr std::uint64_t kCreditForLead = 60'000;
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

constexpr std::size_t kLongestNewTrace = 24;

}  // namespace

Guide::Guide(const Subject& subject, const Plan& plan, Runner& runner)
    : subject_(subject),
      plan_(plan),
      runner_(runner),
      coverage_(runner.machine),
      tracer_(runner.machine, plan.max_size) {}

void Guide::start_batch(const Corpus& known, const Dice& dice) {
  coverage_.adopt(known);
  if (plan_.is_guided) coverage_.glance();
  dice_ = dice;
  blind_work_ = 0;
  next_turn_ = plan_.is_guided ? 0 : ~std::uint64_t{0};
  credit_ = 0;
  mutations_left_ = 0;
  stuck_.reset();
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
  const double share = std::clamp(kFullShare * patience * patience, kLeastShare, kFullShare);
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
  lead_ = dice_.one_in(4) ? std::nullopt : choose_lead();
  example_ = lead_ ? coverage_.corpus.leads[*lead_].example : nullptr;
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
  const std::optional<std::size_t> goal = choose_goal();
  const bool is_lead = goal && lead_ && tracer_.tape().conditions[*goal].edge == (*lead_ ^ 1U);
  const std::optional<Choice> flipped =
      goal ? flip(*goal,
                  is_lead ? std::clamp(effort / 2, kLeastSolving, kMostSolving) : kLeastSolving / 2)
           : std::nullopt;
  // Where solving is of no help, mutation has to do it all.
  constexpr std::uint64_t kMostMutations = 32;
  mutations_left_ = static_cast<unsigned>(
      std::min((is_lead ? 0 : 1) + (effort / (is_lead ? 8 * kLeastSolving : kLeastSolving)),
               kMostMutations));
  return play(flipped ? *flipped : mutant_of(*example_));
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

/// Only a tape tells which edges the inputs decide, and which arithmetic they could make panic.
void Guide::file_leads() {
  Example traced;
  for (const Condition& condition : tracer_.tape().conditions) {
    if (!condition.edge || !condition.may_flip) continue;
    Lead& lead = coverage_.corpus.leads[*condition.edge ^ 1U];
    if (!lead.is_computed && !lead.is_covered) credit_ += kCreditForLead;
    lead.is_computed = true;
    if (lead.example != nullptr) continue;
    if (traced == nullptr) traced = std::make_shared<const Choice>(runner_.record);
    lead.example = traced;
  }
}

/// The lead's own edge, else often a new one, else that of any fork, each fork being as likely.
std::optional<std::size_t> Guide::choose_goal() {
  const std::vector<Condition>& conditions = tracer_.tape().conditions;
  const std::vector<Lead>& leads = coverage_.corpus.leads;
  const bool prefers_lead = lead_ && !leads[*lead_].is_covered && !dice_.one_in(8);
  const bool prefers_new = dice_.one_in(2);
  const std::uint64_t salt = dice_.next();
  std::optional<std::size_t> chosen;
  std::tuple<bool, bool, std::uint64_t, std::uint64_t> best;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (!conditions[i].may_flip) continue;
    const std::optional<engine::Edge> edge = conditions[i].edge;
    const bool is_lead = prefers_lead && edge == (*lead_ ^ 1U);
    // The example of a lead ends with the move that came closest.
    const bool is_last = is_lead && conditions[i].move + 1 == tracer_.tape().is_idle.size();
    const std::tuple rank{is_lead,
                          is_last || (prefers_new && edge && !leads[*edge ^ 1U].is_covered),
                          Dice(salt, edge.value_or(~0U)).next(), dice_.next()};
    if (chosen && rank < best) continue;
    chosen = i;
    best = rank;
  }
  work_ += 4 * conditions.size();
  return chosen;
}

std::optional<Choice> Guide::flip(std::size_t goal, std::uint64_t budget) {
  const Tape& tape = tracer_.tape();
  const Condition& target = tape.conditions[goal];
  // A condition whose ways have met again may matter through what it assigned, or not at all.
  const std::uint64_t strictness = dice_.below(4);
  std::vector<const Condition*> kept;
  for (const Condition& c : std::span{tape.conditions}.first(goal)) {
    const bool is_earlier = c.move != target.move;
    if ((is_earlier && tape.is_idle[c.move]) || c.closed_at == 0) continue;
    if (c.closed_at > goal || strictness >= (is_earlier ? 1 : 2)) kept.push_back(&c);
  }
  Problem problem(tape, target.flipped(), kept);
  Solver(problem, dice_).solve(budget);
  work_ += problem.work;
  if (!write_back(problem, tape)) return std::nullopt;
  Choice changed = runner_.record;
  if (!changed.has_trace()) return changed;
  std::vector<Choice> moves;
  const std::size_t end = dice_.one_in(2) ? target.move : changed.moves().size();
  for (std::size_t move = 1; move <= end; ++move) {
    if (move >= target.move || !tape.is_idle[move])
      moves.push_back(std::move(changed.moves()[move - 1]));
  }
  changed.moves() = std::move(moves);
  return changed;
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

Outcome Guide::play(const Choice& given) {
  runner_.chooser.suggest(tracer_.tape().numbers, tracer_.tape().addresses);
  runner_.begin(&given, Recording::changes);
  coverage_.harvest(runner_.record);
  if (!given.has_trace()) return runner_.outcome();
  std::size_t made = 0;
  for (; made < given.moves().size() && made < plan_.depth && runner_.goes_on(); ++made) {
    runner_.step(&given.moves()[made]);
    coverage_.harvest(runner_.record);
  }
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
