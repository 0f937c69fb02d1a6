#include "search/shrinking.h"
#include "search/solver.h"
#include "search/tracer.h"

/// The pass of the shrinker that lowers one word and solves for the later ones, so that the case
/// still takes the same path.
namespace cambrian::search {
namespace {

constexpr std::uint64_t kSolving = 40'000;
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
      const bool is_size = tape.variables[other].choice->shape->is_sequence();
      if (other < variable || is_size) fixed |= Problem::Mask{1} << i;
    }
    bisect(problem, fixed);
  }

  /// Each probe asks for any solution in which the word is no further from the simplest than so.
  void bisect(Problem& problem, Problem::Mask fixed) {
    Domain& domain = problem.unknowns[0].domain;
    const TermId word = problem.unknowns[0].term;
    const Word simplest = domain.simplest();
    const bool is_below = domain.number.less(problem.values[word], simplest);
    std::vector<Word> solution = problem.values;
    const auto distance = [&] {
      return is_below ? simplest - solution[word] : solution[word] - simplest;
    };
    const auto fails_within = [&](const Word& most) {
      const Word end = is_below ? simplest - most : simplest + most;
      domain.low = is_below ? end : simplest;
      domain.high = is_below ? simplest : end;
      problem.values = solution;
      problem.set(0, end);
      if (!Solver(problem, dice_).solve(kSolving, fixed) || !fails(problem)) return false;
      solution = problem.values;
      return true;
    };
    // Most words are as low as they can be already.
    if (distance().is_zero() || fails_within(0)) return;
    if (!fails_within(distance() >> 1U) && !fails_within(distance() - 1)) return;
    for (Word low = 1; low < distance() && shrinking_.has_budget();) {
      const Word middle = low + ((distance() - low) >> 1U);
      if (!fails_within(middle)) low = middle + 1;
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
