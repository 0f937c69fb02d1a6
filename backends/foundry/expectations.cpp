#include "foundry/expectations.h"

#include "foundry/support.h"
#include "foundry/values.h"
#include "solidity/abi.h"
#include "solidity/spelling.h"

namespace cambrian::foundry {

using solidity::Body;
using solidity::call;
using solidity::Code;
using solidity::Codes;
using solidity::quote;

void write_expect(Body& body, const ir::Expect& expected, const Code& label) {
  solidity::Unit& unit = body.unit();
  const ir::Expr& condition = unit.ir()[expected.condition];
  if (condition.is_comparison()) {
    const Codes sides = body.operands(condition.operands);
    const std::string helper = comparison_helper(unit, condition.as<ir::Primitive>()->op,
                                                 unit.ir().type_of(condition.operands[0]));
    body.statement(call(helper, {sides[0], sides[1], label}));
  } else if (condition.is(ir::Op::map_only)) {
    const Code has_others = body.negated(expected.condition);
    const auto block = body.out().block("if ({})", body.use(has_others));
    const Code actual = shown(unit, unit.ir().type_of(condition.operands[0]),
                              body.held(condition.operands[0], "actual"));
    body.statement(call(unit.import(kReportPath, "mismatch"),
                        {label, {.text = quote("no other entries")}, actual}));
  } else {
    body.statement(
        call(unit.import(kReportPath, "expectTrue"), {body.operand(expected.condition), label}));
  }
}

void write_expect(Body& body, const ir::ExpectRevert& expected, const Code& outcome,
                  const Code& label) {
  using Kind = ir::Failure::Kind;
  const ir::Failure& failure = expected.failure;
  const Codes arguments = body.operands(failure.arguments);
  const auto exactly = [&](const Code& data) {
    body.statement(
        call("expectRevert", {outcome, body.shallow(data, solidity::bytes_named("data")), label}));
  };
  const auto built_in = [&](std::string_view signature, const Code& argument) {
    exactly(call("abi.encodeWithSignature", {{.text = quote(signature)}, argument}));
  };
  const auto named = [&](const std::string& selector, std::string_view name) {
    body.statement(
        call("expectRevertNamed", {outcome, {.text = selector}, {.text = quote(name)}, label}));
  };
  if (failure.kind == Kind::any) {
    body.statement(call("expectAnyRevert", {outcome, label}));
  } else if (failure.kind == Kind::panic) {
    arguments.empty() ? named("bytes4(keccak256(\"Panic(uint256)\"))", "Panic")
                      : built_in("Panic(uint256)", arguments[0]);
  } else if (failure.kind == Kind::error) {
    const ir::Signal& error = body.unit().ir()[failure.error];
    arguments.size() == error.fields.size()
        ? exactly(encode_error(body, error, arguments))
        : named(body.unit().declared(error) + ".selector", error.name);
  } else if (failure.kind >= Kind::code) {
    built_in("Error(string)", {.text = quote(ir::failure_message(failure.kind, failure.code))});
  } else {
    exactly({.text = quote("")});
  }
}

void write_expect(Body& body, const ir::ExpectLogs& expected, const Code& logs, const Code& label) {
  solidity::Unit& unit = body.unit();
  body.statement(call(unit.import(kVmPath, "vm") + ".recordLogs", {}));
  for (const ir::Emit& log : expected.logs)
    write_emit(body, unit.ir()[log.event], unit.declared(unit.ir()[log.event]), log.arguments);
  body.statement(call("expectLogs", {logs, label}));
}

void write_expect(Body& body, const ir::ExpectEffects& expected, const Code& effects,
                  const Code& label) {
  solidity::Unit& unit = body.unit();
  const Code matcher = body.declare(
      {.name = "matcher", .type = unit.import(kEffectsPath, "Matcher"), .in_memory = true},
      call(unit.import(kEffectsPath, "newMatcher"), {effects, {.text = "factory"}}));
  const auto match = [&](std::string_view method, std::optional<ir::ExprId> operand) {
    if (operand) body.statement(call(matcher.dot(method).text, {body.operand(*operand)}));
  };
  for (const ir::EffectPattern& pattern : expected.patterns) {
    if (!pattern.destination) body.statement(call(matcher.dot("anyRun").text, {}));
    match("oneTo", pattern.destination);
    match("withData", pattern.data);
    match("withValue", pattern.value);
  }
  body.statement(call(matcher.dot("expectEnd").text, {label}));
}

}  // namespace cambrian::foundry
