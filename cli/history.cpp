#include "cli/history.h"

#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

using search::Deed;

const Deed* call_in(const TestResult& result, std::size_t move) {
  const std::vector<const ir::Step*> steps = ir::all_steps(result.test);
  for (const Deed& deed : result.finding.history) {
    if (deed.move == move && steps[deed.step]->as<ir::Call>() != nullptr) return &deed;
  }
  return nullptr;
}

std::string move_line(const ir::Module& ir, const TestResult& result, const ir::Move& move,
                      const Deed* call) {
  const ir::Action& action = result.test.actions[move.action];
  std::vector<std::string> arguments;
  std::string context;
  const auto named = ir::named_inputs(ir, action.inputs, move.inputs);
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (action.inputs[i].role == ir::Input::Role::parameter) {
      arguments.push_back(named[i].second);
    } else {
      context += (named[i].first == kSenderInput ? " from " : " with value ") + named[i].second;
    }
  }
  return fmt::format("{}({}){}", action.name, join(arguments),
                     call != nullptr ? circumstances(ir, *call) : context);
}

const ir::Step* failed_step(const TestResult& result) {
  const std::optional<std::size_t> step = result.finding.failed_step;
  return step && result.verdict().status == ir::Status::failed ? ir::all_steps(result.test)[*step]
                                                               : nullptr;
}

}  // namespace

std::vector<std::string> history_lines(const ir::Module& ir, const TestResult& result) {
  std::vector<std::string> lines;
  const std::optional<ir::Example>& example = result.verdict().counterexample;
  if (result.test.is_invariant() && example) {
    for (const ir::Move& move : example->moves) {
      lines.push_back(move_line(ir, result, move, call_in(result, lines.size())));
    }
    return lines;
  }
  for (const Deed& deed : result.finding.history) {
    const auto* const call = result.test.steps[deed.step].as<ir::Call>();
    if (call == nullptr) continue;
    if (!call->route && call->arguments.empty() && deed.payment().is_zero()) continue;
    lines.push_back(search::call_text(ir, result.test, *call, deed));
  }
  return lines;
}

std::optional<std::string> sender_of(const ir::Module& ir, const TestResult& result,
                                     std::size_t move) {
  if (const Deed* const call = call_in(result, move)) {
    return ir::format_value(ir, ir::kAddress, call->sender());
  }
  const ir::Move& made = result.verdict().counterexample->moves[move];
  for (auto& [name, value] :
       ir::named_inputs(ir, result.test.actions[made.action].inputs, made.inputs)) {
    if (name == kSenderInput) return std::move(value);
  }
  return std::nullopt;
}

std::vector<std::string> log_lines(const ir::Module& ir, const TestResult& result) {
  const ir::Step* const step = failed_step(result);
  if (step == nullptr || step->as<ir::ExpectLogs>() == nullptr) return {};
  return map_each(result.finding.logs, [&](const search::Log& log) {
    return fmt::format("{}({})", ir[log.event].name,
                       ir::format_values(ir, ir::types_of(ir[log.event].fields), log.arguments));
  });
}

std::string hint_for(const TestResult& result) {
  const ir::Step* const step = failed_step(result);
  if (step == nullptr || !result.test.is_fuzz) return "";
  const std::optional<ir::Revert>& failure = result.finding.expression_failure;
  if (!failure) {
    const auto* const call = step->as<ir::Call>();
    if (call == nullptr || !call->route || result.test.is_invariant()) return "";
    return "if the property is only about calls that succeed, write `assume call` in place of "
           "`call`; `try call` goes on either way";
  }
  const bool overflows = failure->kind == ir::Failure::Kind::panic &&
                         failure->code == static_cast<std::uint32_t>(Panic::overflow);
  if (!overflows || step->as<ir::Assume>() == nullptr) return "";
  return "an overflow in an `assume` fails the case and does not reject it. Write `a + b <= c` as "
         "`b <= c && a <= c - b`, `a * b <= c` as `b == 0 || a <= c / b` and `a - b >= c` as "
         "`a >= b && a - b >= c`, or let `assume call` reject what the route refuses";
}

}  // namespace cambrian::cli
