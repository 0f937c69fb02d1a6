#include "ir/verdict.h"

#include <fmt/format.h>

#include "ir/abi.h"
#include "support/text.h"

namespace cambrian::ir {
namespace {

using Kind = Failure::Kind;

/// An error is shown with the types of its twin, which is all that its bytes tell.
std::string describe_error(const Module& ir, SignalId id, const std::vector<Value>& given) {
  const Signal& twin = ir[ir[id].twin];
  const auto recoded =
      decode(ir, types_of(twin.fields), encode(ir, types_of(ir[id].fields), given));
  const Signal& error = recoded ? twin : ir[id];
  return fmt::format("{}({})", error.name,
                     format_values(ir, types_of(error.fields), recoded.value_or(given)));
}

std::string describe_expected(const Module& ir, const Failure& expected,
                              const std::vector<Value>& arguments) {
  if (expected.kind == Kind::panic) {
    return arguments.empty() ? "Panic" : fmt::format("Panic(0x{})", arguments[0].word.hex(2));
  }
  if (expected.kind == Kind::error && arguments.size() != ir[expected.error].fields.size()) {
    return ir[expected.error].name;
  }
  return describe(ir, {.kind = expected.kind,
                       .code = expected.code,
                       .error = expected.error,
                       .arguments = arguments});
}

std::string mismatch(std::string_view expected, std::string_view actual) {
  return fmt::format("expected {}, actual {}", expected, actual);
}

std::string explain_condition(const Module& ir, const Expr& condition,
                              const std::vector<Value>& operands) {
  if (operands.empty()) return mismatch("true", "false");
  const TypeId type = ir.type_of(condition.operands[0]);
  const std::string actual = format_value(ir, type, operands[0]);
  if (condition.is(Op::map_only)) return mismatch("no other entries", actual);
  return mismatch(fmt::format("{}{}", expected_relation(condition.as<Primitive>()->op),
                              format_value(ir, type, operands[1])),
                  actual);
}

}  // namespace

std::string describe(const Module& ir, const Revert& data) {
  switch (data.kind) {
    case Kind::empty:
    case Kind::static_change: return "no data";
    case Kind::any: return "a revert";
    case Kind::panic: return fmt::format("Panic({:#04x})", data.code);
    case Kind::error: return describe_error(ir, data.error, data.arguments);
    default: return failure_message(data.kind, data.code);
  }
}

std::vector<std::pair<std::string, std::string>> named_inputs(const Module& ir,
                                                              const std::vector<Input>& inputs,
                                                              const Inputs& values) {
  std::vector<std::pair<std::string, std::string>> named;
  named.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    named.emplace_back(inputs[i].name, format_value(ir, ir[inputs[i].local].type, values[i]));
  }
  return named;
}

Test concrete_case(Module& ir, const Test& test, const Example& example) {
  Test concrete = test;
  concrete.is_fuzz = false;
  concrete.inputs.clear();
  for (Step& step : concrete.steps) {
    const auto* const draw = step.as<Draw>();
    if (draw == nullptr) continue;
    const LocalId local = draw->local;
    const auto input = static_cast<std::size_t>(
        std::ranges::find(test.inputs, local, &Input::local) - test.inputs.begin());
    step.node = Bind{.local = local,
                     .value = expression_of(ir, ir[local].type, example.inputs[input], step.span)};
  }
  for (const Move& move : example.moves) {
    const Action& action = test.actions[move.action];
    ScriptedMove& scripted = concrete.script.emplace_back(ScriptedMove{.action = move.action});
    for (const Input& input : action.inputs) {
      scripted.inputs.push_back(expression_of(ir, ir[input.local].type,
                                              move.inputs[scripted.inputs.size()], action.span));
    }
  }
  return concrete;
}

Exprs observed_operands(const Module& ir, const Step& step) {
  if (const auto* const revert = step.as<ExpectRevert>()) return revert->failure.arguments;
  const auto* const expect = step.as<Expect>();
  if (expect == nullptr) return {};
  const Expr& condition = ir[expect->condition];
  return condition.is_comparison() || condition.is(Op::map_only) ? condition.operands : Exprs{};
}

std::string explain(const Module& ir, const Step& step, const Observation& seen) {
  if (seen.expression_failure)
    return "an expression failed with " + describe(ir, *seen.expression_failure);
  const std::string outcome = seen.call_revert ? describe(ir, *seen.call_revert) : "no revert";
  if (const auto* const revert = step.as<ExpectRevert>()) {
    return mismatch(describe_expected(ir, revert->failure, seen.operands), outcome);
  }
  if (const auto* const expect = step.as<Expect>())
    return explain_condition(ir, ir[expect->condition], seen.operands);
  if (step.as<ExpectLogs>() != nullptr)
    return "the call did not log the expected events in that order";
  if (step.as<ExpectEffects>() != nullptr) return "the call's effects are not the expected ones";
  return "the call reverted with " + outcome;
}

std::string step_label(const Sources& sources, Span span) {
  return printable(fmt::format("{}: {}", sources.place(span), sources.excerpt(span)));
}

std::uint64_t count_calls(const Case& test, std::optional<Span> stop) {
  std::uint64_t calls = 0;
  for (const Step& step : test.steps) {
    if (const auto* const call = step.as<Call>(); call != nullptr && call->route) ++calls;
    if (step.span == stop) break;
  }
  return calls;
}

std::string_view expected_relation(Op op) {
  switch (op) {
    case Op::unequal: return "anything but ";
    case Op::less: return "less than ";
    case Op::less_equal: return "at most ";
    case Op::greater: return "more than ";
    case Op::greater_equal: return "at least ";
    default: return "";
  }
}

}  // namespace cambrian::ir
