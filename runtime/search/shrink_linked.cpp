#include "search/shrinking.h"
#include "search/solver.h"
#include "search/tracer.h"

/// The pass of the shrinker that lowers one word and solves for the later ones, so that the case
/// still takes the same path.
namespace cambrian::search {
namespace {

constexpr std::uint64_t kSolving = 3000;
constexpr std::size_t kMostVariables = 64;

class Linked {
 public:
  explicit Linked(Shrinking& shrinking)
      : shrinking_(shrinking),
        machine_(shrinking.replayer().subject().program),
        builder_(machine_, nullptr),
        tracer_(machine_, 0) {}

  void run() {
    trace();
    for (std::size_t i = 0; i < std::min(tracer_.tape().variables.size(), kMostVariables); ++i) {
      const std::uint64_t before = shrinking_.improvements();
      if (shrinking_.has_budget()) lower(i);
      if (shrinking_.improvements() != before) trace();
    }
  }

 private:
  void trace() {
    const Shapes& shapes = shrinking_.replayer().subject().shapes;
    const Choice& best = *shrinking_.best().root;
    tracer_.start(builder_);
    builder_.aim(shapes.root(), 0, &best, &record_);
    machine_.start(builder_);
    for (std::size_t i = 0; best.has_trace() && i < best.moves().size(); ++i) {
      const Choice& move = best.moves()[i];
      tracer_.end_part(false);
      builder_.aim(*shapes.move(), move.word.low(), &move, &record_.moves().emplace_back());
      machine_.move(move.word.low(), builder_);
    }
    tracer_.end_part(false);
    tracer_.stop(builder_);
  }

  void lower(std::size_t variable) {
    const Tape& tape = tracer_.tape();
    if (tape.variables[variable].choice->shape->is_sequence()) return;
    const auto term = static_cast<TermId>(
        std::ranges::find_if(
            tape.terms,
            [&](const Term& t) { return t.kind == Term::Kind::variable && t.left == variable; }) -
        tape.terms.begin());
    std::vector<const Condition*> path;
    for (const Condition& c : tape.conditions) {
      if (c.closed_at != 0) path.push_back(&c);
    }
    // The goal holds whatever the word is. It only makes that the first unknown.
    Problem problem(tape, {.left = term, .right = term}, path);
    Problem::Mask fixed = 0;
    for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
      const std::size_t other = problem.unknowns[i].variable;
      if (other <= variable || tape.variables[other].choice->shape->is_sequence())
        fixed |= Problem::Mask{1} << i;
    }
    if (static_cast<std::size_t>(std::popcount(fixed)) < problem.unknowns.size())
      bisect(problem, fixed);
  }

  /// A solution may exist only at every so many values, so each probe tries a few in a row.
  void bisect(Problem& problem, Problem::Mask fixed) {
    constexpr std::uint64_t kNeighbours = 24;
    const Domain domain = problem.unknowns[0].domain;
    const Word simplest = domain.simplest();
    const Word start = problem.values[problem.unknowns[0].term];
    const bool is_below = domain.number.less(start, simplest);
    std::vector<Word> solution = problem.values;
    Word high = is_below ? simplest - start : start - simplest;
    const auto fails_from = [&](const Word& first) {
      for (Word away = first; away < high && away - first < kNeighbours; away = away + 1) {
        problem.values = solution;
        problem.set(0, is_below ? simplest - away : simplest + away);
        if (!Solver(problem, dice_).solve(away == first ? kSolving : kSolving / 8, fixed)) continue;
        if (!fails(problem)) return false;
        solution = problem.values;
        high = away;
        return true;
      }
      return false;
    };
    // Most words are as low as they can be already.
    if (fails_from(0) ||
        !(fails_from(high >> 1U) || fails_from(high - std::min<Word>(high, kNeighbours))))
      return;
    for (Word low = kNeighbours; low < high && shrinking_.has_budget();) {
      const Word middle = low + ((high - low) >> 1U);
      if (!fails_from(middle)) low = middle + 1;
    }
  }

  bool fails(const Problem& problem) {
    const Tape& tape = tracer_.tape();
    if (!write_back(problem, tape)) return false;
    Choice candidate = record_;
    for (const Problem::Unknown& unknown : problem.unknowns) {
      Choice& choice = *tape.variables[unknown.variable].choice;
      if (!choice.shape->is_sequence()) choice.word = problem.terms[unknown.term].value;
    }
    close(candidate);
    return shrinking_.attempt(candidate) == Shrinking::Trial::fails;
  }

  Shrinking& shrinking_;
  engine::Machine machine_;
  Builder builder_;
  Tracer tracer_;
  Choice record_;
  Dice dice_;
};

}  // namespace

void lower_linked_words(Shrinking& shrinking) { Linked(shrinking).run(); }

}  // namespace cambrian::search
