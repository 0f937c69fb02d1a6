#include "search/replayer.h"

/// What the replayer tells of one case.
namespace cambrian::search {

using engine::Outcome;

void Replayer::spell(ir::TypeId id, ir::Value& value) {
  const ir::Module& ir = subject_.ir;
  const ir::Type& type = ir[ir.unboxed(id)];
  if (type.kind == ir::TypeKind::address) {
    const auto& all = machine_.predictions();
    const auto found =
        std::ranges::find(all, value.word, [](const auto& one) { return one.first; });
    if (found == all.end()) return;
    const engine::Prediction& known = found->second;
    value.instance = known.entity;
    for (const ir::MemberId member : ir[known.entity].identity) {
      const Word& part = known.identity[value.values.size()];
      spell(ir[member].type,
            value.values.emplace_back(machine_.heap().value_of(ir[member].type, part)));
    }
    return;
  }
  for (ir::Value& key : value.keys) spell(type.key, key);
  for (std::size_t i = 0; i < value.values.size(); ++i) {
    spell(type.is_structure() ? type.payload(value.word.low())[i].type : type.value,
          value.values[i]);
  }
}

ir::Example Replayer::example(const Choice& choices) {
  ir::Example found = to_example(choices);
  const auto spell_each = [&](const std::vector<ir::Input>& inputs, ir::Inputs& values) {
    for (std::size_t i = 0; i < values.size(); ++i)
      spell(subject_.ir[inputs[i].local].type, values[i]);
  };
  machine_.heap().renew_budget();
  spell_each(subject_.test.inputs, found.inputs);
  for (ir::Move& move : found.moves)
    spell_each(subject_.test.actions[move.action].inputs, move.inputs);
  return found;
}

/// The steps from `first` up to `end` have just run, and the last may be what failed.
void Replayer::note_deeds(Finding& finding, std::size_t first, std::size_t end) {
  const bool has_stopped = !machine_.end_of_move() && machine_.has_stopped();
  for (std::size_t position = first; position < end; ++position) {
    const ir::Step& step = *subject_.steps[position];
    const engine::StepCode& code = subject_.program.steps[position];
    const bool is_at_fault = has_stopped && position == machine_.last_step();
    const bool is_expectation =
        step.as<ir::Expect>() != nullptr || step.as<ir::ExpectRevert>() != nullptr;
    if (code.operands.empty() || is_expectation) continue;
    if (is_at_fault && (step.as<ir::Call>() == nullptr || machine_.call_revert() == nullptr)) break;
    Deed deed{.step = position, .move = move_};
    deed.reverted = code.reverted ? !machine_[*code.reverted].is_zero()
                                  : position + 1 == end && machine_.ending() == Outcome::reverted;
    try {
      machine_.heap().renew_budget();
      for (std::size_t i = 0; i < code.operands.size(); ++i) {
        spell(code.types[i], deed.operands.emplace_back(machine_.heap().value_of(
                                 code.types[i], machine_[code.operands[i]])));
      }
    } catch (const engine::Exhausted&) {
      // It is too large to show.
      continue;
    }
    finding.history.push_back(std::move(deed));
  }
}

std::vector<ir::Value> Replayer::values_of(ir::SignalId signal, const std::vector<Word>& words) {
  std::vector<ir::Value> values;
  values.reserve(words.size());
  for (const Word& word : words) {
    values.push_back(
        machine_.heap().value_of(subject_.ir[signal].fields[values.size()].type, word));
  }
  return values;
}

std::optional<ir::Revert> Replayer::revert_of(const engine::Signalled* data) {
  if (data == nullptr) return std::nullopt;
  return ir::Revert{.kind = data->kind,
                    .code = data->code,
                    .error = data->signal,
                    .arguments = values_of(data->signal, data->arguments)};
}

std::string Replayer::reason(Finding& finding) {
  engine::Heap& heap = machine_.heap();
  heap.renew_budget();
  const std::size_t position = machine_.last_step();
  ir::Observation seen{.expression_failure = revert_of(machine_.expression_failure())};
  finding.expression_failure = seen.expression_failure;
  if (seen.expression_failure) return ir::explain(subject_.ir, *subject_.steps[position], seen);
  seen.call_revert = revert_of(machine_.call_revert());
  const engine::StepCode& code = subject_.program.steps[position];
  const std::size_t observed = ir::observed_operands(subject_.ir, *subject_.steps[position]).size();
  for (std::size_t i = 0; i < observed; ++i) {
    seen.operands.push_back(heap.value_of(code.types[i], machine_[code.operands[i]]));
  }
  for (const engine::Signalled& log : machine_.logs()) {
    finding.logs.push_back(
        {.event = log.signal, .arguments = values_of(log.signal, log.arguments)});
  }
  for (const engine::Effect& effect : machine_.effects()) {
    finding.effects.push_back(
        {effect.destination, effect.value, heap.text(effect.data), effect.is_deployment});
  }
  return ir::explain(subject_.ir, *subject_.steps[position], seen);
}

Finding Replayer::explain(const Choice& choices) {
  Finding finding{.verdict = {.status = ir::Status::passed, .cases = 1, .rejected = 0}};
  ir::Verdict& verdict = finding.verdict;
  verdict.moves.resize(subject_.test.actions.size());
  const std::uint64_t earlier_calls = machine_.calls();
  const Replay replay = run(choices, &finding);
  verdict.calls = machine_.calls() - earlier_calls;
  if (replay.outcome == Outcome::passed) return finding;
  verdict.where = subject_.steps[replay.failure.step]->span;
  if (replay.outcome == Outcome::rejected) {
    verdict = {.status = ir::Status::gave_up,
               .rejected = 1,
               .where = verdict.where,
               .reason = "the case is rejected"};
    return finding;
  }
  finding.failed_step = replay.failure.step;
  verdict.counterexample = example(replay.choices);
  verdict.status = replay.outcome == Outcome::failed ? ir::Status::failed : ir::Status::error;
  try {
    verdict.reason =
        replay.outcome == Outcome::failed ? reason(finding) : std::string{ir::kExhausted};
  } catch (const engine::Exhausted&) {
    verdict.reason = "the step fails, with values that are too large to show";
  }
  return finding;
}

}  // namespace cambrian::search
