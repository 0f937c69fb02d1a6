#include "search/solver.h"

#include <cmath>

#include "search/invert.h"

namespace cambrian::search {
namespace {

using Relation = Condition::Relation;

constexpr std::uint64_t kWorkForStep = 20;
constexpr std::uint64_t kWorkForFactor = 200;
/// After so many steps without a gain, the false conditions weigh more, and then it starts anew.
constexpr unsigned kPatience = 12;
constexpr unsigned kRestartAfter = 96;

/// The word nearest to a number that is not negative.
Word word_near(double size) {
  constexpr int kMantissaBits = 53;
  constexpr double kLargest = 0x1p255;
  int exponent = 0;
  const double mantissa = std::frexp(std::round(std::min(size, kLargest)), &exponent);
  const Word digits = static_cast<std::uint64_t>(std::ldexp(mantissa, kMantissaBits));
  return exponent >= kMantissaBits ? digits << static_cast<unsigned>(exponent - kMantissaBits)
                                   : digits >> static_cast<unsigned>(kMantissaBits - exponent);
}

/// Stops at the ends of an unsigned word.
Word moved(bool is_signed, const Word& value, const Word& distance, bool goes_up) {
  if (goes_up) return !is_signed && value + distance < value ? ~Word{} : value + distance;
  return !is_signed && value < distance ? 0 : value - distance;
}

}  // namespace

Solver::Solver(Problem& problem, Dice& dice)
    : problem_(problem),
      dice_(dice),
      is_relative_(dice.one_in(3)),
      weights_(problem.conditions.size(), 1) {}

double Solver::residual(const Condition& c) const {
  const Word& left = problem_.values[c.left];
  const Word& right = problem_.values[c.right];
  const double size = gap(left, right, c.is_signed);
  return IntType{.is_signed = c.is_signed}.less(left, right) ? -size : size;
}

double Solver::cost() {
  constexpr double kBitsForCondition = 64;
  double total = 0;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const Condition& c = problem_.conditions[i];
    if (problem_.holds(c)) continue;
    double distance = 1 + std::abs(residual(c));
    if (is_relative_) {
      const double size = std::abs(approximate(problem_.values[c.left], c.is_signed)) +
                          std::abs(approximate(problem_.values[c.right], c.is_signed));
      distance = 1 + (distance / (1 + size) * 0x1p64);
    }
    total += weights_[i] * (1 + (std::log2(distance) / kBitsForCondition));
    problem_.work += kWorkForStep;
  }
  problem_.work += 2 * weights_.size();
  return total;
}

std::size_t Solver::false_condition(Mask locked, std::size_t except) {
  const std::size_t count = problem_.conditions.size();
  problem_.work += kWorkForStep + (2 * count);
  for (std::size_t left = count, i = dice_.below(count); left > 0; --left) {
    i = i + 1 == count ? 0 : i + 1;
    const Condition& c = problem_.conditions[i];
    if (i != except && (problem_.mask_of(c) & ~locked) != 0 && !problem_.holds(c)) return i;
  }
  return kNone;
}

std::size_t Solver::any_of(Mask unknowns) {
  for (auto skipped = dice_.below(std::popcount(unknowns)); skipped > 0; --skipped) {
    unknowns &= unknowns - 1;
  }
  return static_cast<std::size_t>(std::countr_zero(unknowns));
}

/// Changes one unknown so that the term comes to the target, or near it.
void Solver::steer(TermId id, Word target, Mask& locked) {
  const std::vector<Word>& values = problem_.values;
  if ((problem_.levers[id] & ~locked) == 0) return;
  while (problem_.terms[id].kind == Term::Kind::operation) {
    const Term& term = problem_.terms[id];
    const bool left_is_free = (problem_.levers[term.left] & ~locked) != 0;
    const bool right_is_free = (problem_.levers[term.right] & ~locked) != 0;
    if (!left_is_free && !right_is_free) return;
    const bool is_left = left_is_free && (!right_is_free || dice_.one_in(2));
    const TermId next = is_left ? term.left : term.right;
    if (term.op == ir::Op::multiply && left_is_free && right_is_free && dice_.one_in(3)) {
      problem_.work += kWorkForFactor;
      const std::optional<Word> factor = find_factor(target, problem_.terms[next].bits, dice_);
      if (factor) steer(is_left ? term.right : term.left, *factor, locked);
    }
    target = invert(term, is_left, values[term.left], values[term.right], target, dice_);
    id = next;
    problem_.work += kWorkForStep;
  }
  if ((problem_.masks[id] & ~locked) == 0) return;
  locked |= problem_.masks[id];
  problem_.set(problem_.terms[id].left, target);
}

void Solver::satisfy(const Condition& c, Mask& locked) {
  problem_.work += kWorkForStep;
  const bool left_is_free = (problem_.levers[c.left] & ~locked) != 0;
  const bool is_left =
      left_is_free && ((problem_.levers[c.right] & ~locked) == 0 || dice_.one_in(2));
  Word target = problem_.values[is_left ? c.right : c.left];
  const bool has_slack = dice_.one_in(2);
  const unsigned width = IntType{.is_signed = c.is_signed}.magnitude(target).bit_width();
  const Word slack = dice_.of_any_width(std::min(width + 2, Word::kBits));
  if (c.relation != Relation::equal) {
    const Word least = c.relation == Relation::at_least ? 0 : 1;
    const bool goes_up = c.relation == Relation::unequal
                             ? target.is_zero() || dice_.one_in(2)
                             : is_left == (c.relation == Relation::at_least);
    target = moved(c.is_signed, target, has_slack ? slack | least : least, goes_up);
  }
  steer(is_left ? c.left : c.right, target, locked);
}

/// Each unknown changes at most once, so what one leaves over by rounding falls to the next.
void Solver::mend(Mask locked, std::size_t except) {
  constexpr unsigned kMostChanges = 10;
  for (unsigned change = 0; change < kMostChanges; ++change) {
    const std::size_t broken = false_condition(locked, except);
    if (broken == kNone) return;
    satisfy(problem_.conditions[broken], locked);
  }
}

/// Seeks the zero of a condition as one unknown moves and others follow to keep the rest true.
void Solver::follow_secant(std::size_t condition, std::size_t unknown) {
  constexpr unsigned kMostProbes = 8;
  const Condition& c = problem_.conditions[condition];
  const Problem::Unknown& moving = problem_.unknowns[unknown];
  const bool is_signed = moving.domain.number.is_signed;
  origin_ = problem_.values;
  // Every probe rolls the same, so that the same unknowns follow.
  const Dice rolls(dice_.next());
  const Dice own = dice_;
  Word at = origin_[moving.term];
  double value = residual(c);
  Dice first = own;
  const unsigned width = std::min(moving.domain.number.magnitude(at).bit_width() + 1, Word::kBits);
  Word next = moved(is_signed, at, first.of_any_width(width) | 1, at.is_zero() || first.one_in(2));
  for (unsigned probe = 0; probe < kMostProbes; ++probe) {
    problem_.values = origin_;
    dice_ = rolls;
    problem_.set(unknown, next);
    mend(fixed_ | Mask{1} << unknown, condition);
    next = problem_.values[moving.term];
    const double found = residual(c);
    if (problem_.holds(c) || found == value || next == at) break;
    const bool went_up = moving.domain.number.less(at, next);
    const double stride = found / (value - found) * gap(at, next, is_signed);
    at = next;
    value = found;
    next = moved(is_signed, at, std::max<Word>(word_near(std::abs(stride)), 1),
                 went_up == (stride >= 0));
  }
  dice_ = first;
}

void Solver::disturb(std::size_t unknown) {
  constexpr unsigned kNearBits = 6;
  const Domain& domain = problem_.unknowns[unknown].domain;
  const Word& now = problem_.values[problem_.unknowns[unknown].term];
  const bool is_signed = domain.number.is_signed;
  const unsigned widest = (domain.high - domain.low).bit_width();
  const unsigned own = std::min(domain.number.magnitude(now).bit_width() + 1, widest);
  const bool goes_up = dice_.one_in(2);
  Word value;
  switch (dice_.below(8)) {
    case 0:
      value =
          moved(is_signed, domain.simplest(), dice_.of_any_width(widest), goes_up || !is_signed);
      break;
    case 1: value = domain.low + dice_.bits(widest, widest); break;
    case 2: value = domain.simplest() + dice_.of_any_width(kNearBits); break;
    case 3: value = moved(is_signed, now, dice_.of_any_width(kNearBits) + 1, goes_up); break;
    case 4: value = moved(is_signed, now, dice_.of_any_width(own), goes_up); break;
    // A step that is a fair fraction of the value.
    default: value = moved(is_signed, now, dice_.bits(own, own) >> dice_.below(10), goes_up);
  }
  problem_.set(unknown, value);
}

void Solver::step(std::size_t condition) {
  const Condition& c = problem_.conditions[condition];
  const Mask own = problem_.mask_of(c) & ~fixed_;
  Mask locked = fixed_;
  const std::uint64_t pick = dice_.below(16);
  if (pick < 6) {
    satisfy(c, locked);
  } else if (pick < 9) {
    follow_secant(condition, any_of(own));
    if (pick != 8) return;
  } else {
    const Mask all = low_mask(static_cast<unsigned>(problem_.unknowns.size())).low();
    const std::size_t unknown = any_of(pick == 9 ? all & ~fixed_ : own);
    disturb(unknown);
    locked |= Mask{1} << unknown;
  }
  mend(locked, pick > 12 ? condition : kNone);
}

bool Solver::solve(std::uint64_t budget, Mask fixed) {
  fixed_ = fixed;
  const std::uint64_t end = problem_.work + budget;
  std::vector<Word> best = problem_.values;
  std::vector<Word> before;
  double current = cost();
  double lowest = current;
  for (unsigned stalled = 0; current > 0 && problem_.work < end;) {
    const std::size_t condition = false_condition(fixed_, kNone);
    if (condition == kNone) break;
    before = problem_.values;
    step(condition);
    const double found = cost();
    stalled = found < current * (1 - 0x1p-12) ? 0 : stalled + 1;
    if (found > current) {
      problem_.values.swap(before);
    } else {
      current = found;
    }
    if (current < lowest) {
      lowest = current;
      best = problem_.values;
    }
    if (stalled > 0 && stalled % kPatience == 0) current = escape(stalled);
  }
  if (current > 0) problem_.values = best;
  return current == 0;
}

double Solver::escape(unsigned& stalled) {
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (!problem_.holds(problem_.conditions[i])) weights_[i] += 1;
  }
  if (stalled >= kRestartAfter) {
    stalled = 0;
    std::ranges::fill(weights_, 1);
    for (std::size_t unknown = 0; unknown < problem_.unknowns.size(); ++unknown) {
      if ((fixed_ >> unknown) % 2 == 0) disturb(unknown);
    }
  }
  return cost();
}

bool write_back(const Problem& problem, const Tape& tape) {
  std::vector<std::pair<std::size_t, Word>> changes;
  for (const Problem::Unknown& unknown : problem.unknowns) {
    const Word& value = problem.values[unknown.term];
    if (value == problem.terms[unknown.term].value) continue;
    const bool is_ranged = unknown.domain.kind == Domain::Kind::address;
    if (!unknown.domain.takes_instances && !is_ranged && contains(tape.instances, value))
      return false;
    changes.emplace_back(unknown.variable, value);
  }
  // The elements of a sequence are later variables than its size, and move when that changes.
  std::ranges::sort(changes, std::greater{});
  for (const auto& [variable, value] : changes) {
    Choice& choice = *tape.variables[variable].choice;
    choice.shape->is_sequence() ? choice.parts.resize(value.low())
                                : static_cast<void>(choice.word = value);
  }
  return !changes.empty();
}

}  // namespace cambrian::search
