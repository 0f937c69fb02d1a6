#include "search/replayer.h"

#include <fmt/format.h>

#include "ir/world.h"
#include "support/text.h"

namespace cambrian::search {

Word Replayer::Chooser::choose(const Domain& domain, const Position& position) {
  const std::vector<Word>& given = (*choices)[position.site.input];
  const std::size_t next = used[position.site.input]++;
  const Word wanted = next < given.size() ? given[next] : Word{};
  const Word chosen = domain.nearest(wanted);
  is_exact = is_exact && chosen == wanted;
  return chosen;
}

Replay Replayer::run(const Choices& choices) {
  builder_.chooser() = {.choices = &choices, .used = std::vector<std::size_t>(choices.size())};
  Replay replay{.outcome = builder_.run(machine_)};
  replay.inputs = decode(ir_, test_, builder_.choices());
  replay.is_exact = builder_.chooser().is_exact;
  if (replay.outcome == engine::Outcome::passed) return replay;
  replay.failure = {.step = machine_.last_step(),
                    .in_expression = machine_.expression_failure() != nullptr};
  const ir::Step& step = test_.steps[replay.failure.step];
  const bool is_about_call =
      step.as<ir::Call>() != nullptr || step.as<ir::ExpectRevert>() != nullptr;
  const ir::Revert* revert = machine_.expression_failure();
  if (revert == nullptr && is_about_call) revert = machine_.call_revert();
  if (revert != nullptr) replay.failure.revert = {revert->kind, revert->code, revert->error};
  return replay;
}

std::string Replayer::reason() {
  const std::size_t position = machine_.last_step();
  const ir::Step& step = test_.steps[position];
  ir::Observation seen;
  if (const ir::Revert* const failure = machine_.expression_failure()) {
    seen.expression_failure = *failure;
    return ir::explain(ir_, step, seen);
  }
  if (const ir::Revert* const revert = machine_.call_revert()) seen.call_revert = *revert;
  const ir::Exprs observed = ir::observed_operands(ir_, step);
  for (std::size_t i = 0; i < observed.size(); ++i) {
    const Word& held = machine_[program_.steps[position].operands[i]];
    seen.operands.push_back(machine_.world().value_of(ir_, ir_.type_of(observed[i]), held));
  }
  return ir::explain(ir_, step, seen);
}

std::vector<std::string> Replayer::calls() {
  const ir::Entity& entity = ir_[test_.subject];
  const std::size_t end = machine_.last_step() + (machine_.expression_failure() == nullptr ? 1 : 0);
  std::vector<std::string> made;
  for (std::size_t position = 0; position < end; ++position) {
    const auto* const call = test_.steps[position].as<ir::Call>();
    if (call == nullptr || (!call->route && call->arguments.empty() && ir_[call->value].is_zero()))
      continue;
    const engine::Registers& operands = program_.steps[position].operands;
    const auto shown = [&](ir::TypeId type, std::size_t operand) {
      return ir::format_value(ir_, type, {.word = machine_[operands[operand]]});
    };
    std::vector<std::string> arguments;
    arguments.reserve(call->arguments.size());
    for (std::size_t i = 0; i < call->arguments.size(); ++i)
      arguments.push_back(shown(ir_.type_of(call->arguments[i]), i + 2));
    std::string text = fmt::format(
        "{}({})", call->route ? ir_[*call->route].name : "deploy " + entity.name, join(arguments));
    if (machine_[operands[0]] != ir::kTester) text += " from " + shown(ir::kAddress, 0);
    if (!machine_[operands[1]].is_zero()) text += " with value " + shown(ir::kU256, 1);
    made.push_back(std::move(text));
  }
  return made;
}

}  // namespace cambrian::search
