#include "search/guide.h"
#include "search/solver.h"

/// What the guide does with the tape of a run.
namespace cambrian::search {
namespace {

/// Each new lead earns this much work, so that even a short search follows them all.
constexpr std::uint64_t kCreditForLead = 60'000;

}  // namespace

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
std::optional<std::size_t> Guide::choose_goal(std::size_t favoured) {
  const std::vector<Condition>& conditions = tracer_.tape().conditions;
  const std::vector<Lead>& leads = coverage_.corpus.leads;
  const bool prefers_lead = lead_ && !leads[*lead_].is_covered && !dice_.one_in(8);
  const bool prefers_new = dice_.one_in(2);
  const std::uint64_t salt = dice_.next();
  std::optional<std::size_t> chosen;
  std::tuple<bool, bool, bool, std::uint64_t, std::uint64_t> best;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (!conditions[i].may_flip) continue;
    const std::optional<engine::Edge> edge = conditions[i].edge;
    const bool is_lead = prefers_lead && edge == (*lead_ ^ 1U);
    // The example of a lead ends with the move that came closest.
    const bool is_last = is_lead && conditions[i].move + 1 == tracer_.tape().is_idle.size();
    const std::tuple rank{favoured > 0 && conditions[i].move == favoured, is_lead,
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
    if (c.closed_at > goal || strictness >= (is_earlier ? 1U : 2U)) kept.push_back(&c);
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

}  // namespace cambrian::search
