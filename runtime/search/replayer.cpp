#include "search/replayer.h"

#include "search/runner.h"

namespace cambrian::search {
namespace {

/// Supplies the inputs of a scripted move.
class Script final : public engine::InputSource {
 public:
  Script(const engine::Machine& machine, const engine::Registers& inputs)
      : machine_(machine), inputs_(inputs) {}

  Word draw(const engine::DrawSite& site) override { return machine_[inputs_[site.input]]; }

 private:
  const engine::Machine& machine_;
  const engine::Registers& inputs_;
};

std::size_t first_step(const ir::Case& test, std::size_t action) {
  std::size_t first = test.steps.size();
  for (std::size_t i = 0; i < action; ++i) first += test.actions[i].steps.size();
  return first;
}

}  // namespace

void close(Choice& choice) {
  const Shape& shape = *choice.shape;
  for (std::size_t i = 0; i < choice.parts.size(); ++i) {
    Choice& part = choice.parts[i];
    if (part.shape != nullptr) {
      close(part);
    } else {
      part = simplest(shape.is_sequence() ? *shape.element : *shape.variants[choice.word.low()][i]);
    }
  }
}

Replayer::Replayer(const Subject& subject)
    : subject_(subject), machine_(subject.program), builder_(machine_, nullptr) {
  builder_.listen(this);
  machine_.keep_predictions(true);
}

void Replayer::on_draw(const engine::DrawSite& site, Choice& record, const Word& /*built*/) {
  replay_.is_in_range = replay_.is_in_range && compare(record, given_->parts[site.input]) == 0;
  if (record.shape->kind != Shape::Kind::word) return;
  const Domain& whole = record.shape->domain;
  if (site.has_range) {
    replay_.bounds.push_back(
        {move_, site.input, whole.within(machine_[site.low], machine_[site.high])});
  } else if (site.among) {
    std::vector<Word> listed =
        map_each(machine_.heap().collections[machine_[*site.among].low()].entries(),
                 [](const engine::Table::Entry& entry) { return entry.value; });
    std::ranges::sort(listed,
                      [&](const Word& a, const Word& b) { return whole.number.less(a, b); });
    const Domain domain = whole.within(listed.front(), listed.back());
    constexpr std::size_t kMostListed = 16;
    listed.resize(std::min(listed.size(), kMostListed));
    replay_.bounds.push_back({move_, site.input, domain, std::move(listed)});
  }
}

Replay Replayer::run(const Choice& choices, Finding* finding) {
  replay_ = {};
  move_.reset();
  given_ = &choices;
  builder_.aim(subject_.shapes.root(), 0, given_, &replay_.choices);
  replay_.outcome = machine_.start(builder_);
  if (finding != nullptr) {
    const std::size_t count = subject_.test.steps.size();
    const bool passed = replay_.outcome == Outcome::passed;
    note_deeds(*finding, 0, passed ? count : std::min(count, machine_.last_step() + 1));
  }
  if (subject_.test.is_invariant()) run_moves(choices, finding);
  if (replay_.outcome != Outcome::passed) replay_.failure = failure_kind();
  close(replay_.choices);
  if (replay_.outcome == Outcome::passed && demand_ && !demand_(replay_.choices)) {
    replay_.outcome = Outcome::failed;
  }
  return std::move(replay_);
}

void Replayer::run_moves(const Choice& choices, Finding* finding) {
  const ir::Test& test = subject_.test;
  std::vector<Choice>& made = replay_.choices.moves();
  const std::size_t count = test.is_fuzz ? choices.moves().size() : test.script.size();
  for (std::size_t i = 0; i < count && replay_.outcome == Outcome::passed; ++i) {
    const std::size_t action = test.is_fuzz ? choices.moves()[i].word.low() : test.script[i].action;
    const std::size_t bounds = replay_.bounds.size();
    Outcome outcome{};
    if (test.is_fuzz) {
      move_ = made.size();
      given_ = &choices.moves()[i];
      builder_.aim(*subject_.shapes.move(), action, given_, &made.emplace_back());
      outcome = machine_.move(action, builder_);
    } else {
      Script script(machine_, subject_.program.script[i]);
      outcome = machine_.move(action, script);
    }
    if (finding != nullptr) count_move(finding->verdict.moves[action], machine_, outcome);
    if (engine::is_fault(outcome)) replay_.outcome = outcome;
    if (outcome == Outcome::rejected) {
      replay_.has_rejected_move = true;
      replay_.bounds.resize(bounds);
      if (test.is_fuzz) made.pop_back();
    } else if (finding != nullptr) {
      const std::optional<std::size_t> last = machine_.end_of_move();
      note_deeds(*finding, first_step(test, action), (last ? *last : machine_.last_step()) + 1);
    }
  }
}

FailureKind Replayer::failure_kind() const {
  const engine::Signalled* revert = machine_.expression_failure();
  FailureKind kind{.step = machine_.last_step(), .in_expression = revert != nullptr};
  const ir::Step& step = *subject_.steps[kind.step];
  const bool is_about_call =
      step.as<ir::Call>() != nullptr || step.as<ir::ExpectRevert>() != nullptr;
  if (revert == nullptr && is_about_call) revert = machine_.call_revert();
  if (revert != nullptr) kind.revert = {revert->kind, revert->code, revert->signal};
  return kind;
}

}  // namespace cambrian::search
