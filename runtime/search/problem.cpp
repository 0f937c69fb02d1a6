#include "search/problem.h"

#include <queue>

#include "engine/machine.h"

namespace cambrian::search {
namespace {

constexpr std::size_t kMostUnknownsOfGoal = 20;
constexpr std::size_t kMostUnknowns = 48;
constexpr std::size_t kMostConditions = 80;
constexpr std::size_t kMostRounds = 4;
constexpr std::uint64_t kWorkForOperation = 6;

}  // namespace

Problem::Problem(const Tape& tape, const Condition& goal, const std::vector<const Condition*>& kept)
    : tape_masks_(tape.terms.size()), is_visited_(tape.terms.size()), copies_(tape.terms.size()) {
  conditions.push_back(goal);
  add_unknowns(tape, goal, kMostUnknownsOfGoal);
  std::vector<bool> is_taken(kept.size());
  for (std::size_t round = 0, known = 0; known < unknowns.size(); ++round) {
    known = unknowns.size();
    spread(tape);
    for (std::size_t i = kept.size(); i-- > 0 && conditions.size() < kMostConditions;) {
      const Condition& other = *kept[i];
      if (is_taken[i] || (tape_masks_[other.left] | tape_masks_[other.right]) == 0) continue;
      is_taken[i] = true;
      conditions.push_back(other);
      if (round < kMostRounds) add_unknowns(tape, other, kMostUnknowns);
    }
  }

  // Only what the conditions read is copied, in the order of the tape.
  std::vector<bool> is_needed(tape.terms.size());
  for (const Condition& c : conditions) is_needed[c.left] = is_needed[c.right] = true;
  for (std::size_t id = tape.terms.size(); id-- > 0;) {
    const Term& term = tape.terms[id];
    if (is_needed[id] && term.kind == Term::Kind::operation &&
        (tape_masks_[id] != 0 || term.is(ir::Op::pack))) {
      is_needed[term.left] = is_needed[term.right] = true;
    }
  }
  for (TermId id = 0; id < tape.terms.size(); ++id) {
    if (is_needed[id]) copies_[id] = copy(tape, id);
  }
  for (Condition& c : conditions) {
    c.left = copies_[c.left];
    c.right = copies_[c.right];
  }
  work += 2 * tape.terms.size();
}

/// The latest variables come first, since fewer things depend on them.
void Problem::add_unknowns(const Tape& tape, const Condition& condition, std::size_t limit) {
  std::priority_queue<TermId> pending;
  pending.push(condition.left);
  pending.push(condition.right);
  while (!pending.empty() && unknowns.size() < limit) {
    const TermId id = pending.top();
    pending.pop();
    if (is_visited_[id]) continue;
    is_visited_[id] = true;
    const Term& term = tape.terms[id];
    if (term.kind == Term::Kind::variable) {
      tape_masks_[id] = Mask{1} << unknowns.size();
      unknowns.push_back({.variable = term.left, .domain = tape.variables[term.left].domain});
    } else if (term.kind == Term::Kind::operation) {
      pending.push(term.left);
      pending.push(term.right);
    }
    work += kWorkForOperation;
  }
}

void Problem::spread(const Tape& tape) {
  for (std::size_t id = 0; id < tape.terms.size(); ++id) {
    const Term& term = tape.terms[id];
    if (term.kind != Term::Kind::operation) continue;
    tape_masks_[id] = tape_masks_[term.left] | tape_masks_[term.right];
  }
  work += tape.terms.size();
}

TermId Problem::copy(const Tape& tape, TermId id) {
  const auto position = static_cast<TermId>(terms.size());
  Term& term = terms.emplace_back(tape.terms[id]);
  values.push_back(term.value);
  masks.push_back(tape_masks_[id]);
  levers.push_back(masks.back());
  if (masks.back() == 0 && !term.is(ir::Op::pack)) {
    term.kind = Term::Kind::constant;
  } else if (term.kind == Term::Kind::variable) {
    term.left = static_cast<TermId>(std::countr_zero(masks.back()));
    unknowns[term.left].term = position;
  } else {
    term.left = copies_[term.left];
    term.right = copies_[term.right];
    levers.back() = term.is(ir::Op::keccak) ? 0 : levers[term.left] | levers[term.right];
  }
  return position;
}

Word Problem::hash(TermId id) {
  constexpr std::uint64_t kWorkForHash = 200;
  work += kWorkForHash;
  std::vector<Word> words =
      map_each(hashed_terms(terms, id), [&](TermId word) { return values[word]; });
  std::ranges::reverse(words);
  return engine::hash_words(words);
}

void Problem::set(std::size_t unknown, const Word& value) {
  const TermId changed = unknowns[unknown].term;
  values[changed] = unknowns[unknown].domain.nearest(value);
  const Mask bit = Mask{1} << unknown;
  for (std::size_t id = changed + 1; id < terms.size(); ++id) {
    if ((masks[id] & bit) == 0) continue;
    const Term& term = terms[id];
    values[id] = term.is(ir::Op::keccak) ? hash(static_cast<TermId>(id))
                                         : operate(term, values[term.left], values[term.right]);
    work += kWorkForOperation;
  }
  work += kWorkForOperation + (terms.size() / 4);
}

}  // namespace cambrian::search
