#include "foundry/steps.h"

#include "foundry/harness.h"
#include "foundry/values.h"
#include "ir/verdict.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "solidity/abi.h"
#include "solidity/spelling.h"
#include "solidity/statements.h"

namespace cambrian::foundry {
namespace {

using ir::ExprId;
using ir::TypeKind;
using solidity::Body;
using solidity::call;
using solidity::Codes;
using solidity::quote;

class StepWriter {
 public:
  StepWriter(Body& body, Subject& subject, const ir::Test& test, const Codes& parameters)
      : body_(body), unit_(body.unit()), ir_(unit_.ir()), subject_(subject), test_(test) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      draws_[test.inputs[i].local] = {.name = test.inputs[i].name, .parameter = parameters[i]};
    }
  }

  void run() {
    body_.expect_reads(ir::roots_of(test_));
    for (position_ = 0; position_ < test_.steps.size(); ++position_) {
      const ir::Step& step = test_.steps[position_];
      const bool may_fail = std::ranges::any_of(
          ir::operands_of(step), [&](ExprId id) { return ir_[id].facts.may_fail(); });
      if (may_fail || drawn_ == draws_.size()) note_inputs();
      if (may_fail) body_.statement(call("enter", {label()}));
      std::visit([&](const auto& node) { write(node); }, step.node);
    }
  }

 private:
  struct Draw {
    std::string name;
    Code parameter;
  };

  Writer& out() { return body_.out(); }
  Code label() {
    return {.text = quote(ir::step_label(unit_.sources(), test_.steps[position_].span))};
  }
  void cheat(std::string_view name, const Codes& arguments) {
    body_.statement(call(fmt::format("{}.{}", unit_.import(kVmPath, "vm"), name), arguments));
  }

  void note_inputs() {
    if (unnoted_.empty()) return;
    const auto block = out().block("if (explaining)");
    for (const ir::LocalId local : std::exchange(unnoted_, {})) {
      body_.statement(call("noteInput", {{.text = quote(draws_.at(local).name)},
                                         shown(unit_, ir_[local].type, body_.local(local))}));
    }
  }

  void write(const ir::Draw& n) {
    const ir::Local& local = ir_[n.local];
    const ir::Type& type = ir_[local.type];
    Code value = draws_.at(n.local).parameter;
    if (type.kind == TypeKind::enumeration) {
      value = body_.declare(unit_.variable(local.name, local.type),
                            Code{.text = from_word(unit_, local.type, value.text), .depth = 2});
    } else if (type.kind == TypeKind::map) {
      value = draw_map(n, value);
    } else if (n.range) {
      const Code bounded = bound(local.type, value, body_.operands({n.range->low, n.range->high}));
      out().line("{} = {};", value.text, body_.use(bounded));
    } else if (type.kind == TypeKind::address) {
      out().line("{} = {};", value.text,
                 body_.use(call(unit_.import(kDrawPath, "plainAccount"), {value})));
    }
    body_.define(n.local, value);
    unnoted_.push_back(n.local);
    ++drawn_;
  }

  Code bound(ir::TypeId type, const Code& draw, const Codes& ends) {
    const IntType number = ir_[type].number;
    const bool is_address = ir_[type].kind == TypeKind::address;
    const std::string integer = solidity::integer_type(number);
    Codes arguments{draw, ends[0], ends[1]};
    for (Code& argument : arguments) {
      if (is_address) argument.text = fmt::format("uint160({})", argument.text);
    }
    arguments.push_back({.text = fmt::format("type({}).max", integer)});
    Code code =
        call(unit_.import(kDrawPath, number.is_signed ? "boundSigned" : "bound"), arguments);
    if (type != ir::kU256) code.text = fmt::format("{}({})", integer, code.text);
    if (is_address) code.text = fmt::format("address({})", code.text);
    return code;
  }

  Code draw_map(const ir::Draw& n, const Code& words) {
    const Code dice =
        body_.declare({.name = "dice", .type = unit_.import(kDrawPath, "Dice"), .in_memory = true},
                      call(unit_.import(kDrawPath, "newDice"), {words}));
    for (const ExprId key : n.likely_keys) {
      body_.statement(call(unit_.import(kDrawPath, "suggestKey"),
                           {dice, call("abi.encode", {body_.expr(key)})}));
    }
    const ir::Local& local = ir_[n.local];
    return body_.declare(unit_.variable(local.name, local.type),
                         call(draw_helper(unit_, local.type), {dice}));
  }

  void write(const ir::Bind& n) { body_.bind(n.local, n.value); }
  void write(const ir::Assume& n) { cheat("assume", body_.operands({n.condition})); }
  void write(const ir::SetBalance& n) {
    cheat("deal", {{.text = "subject"}, body_.operands({n.value})[0]});
  }

  void write(const ir::SetBlock& n) {
    std::string_view name = "chainId";
    if (n.field != ir::ContextField::chain_id)
      name = n.field == ir::ContextField::timestamp ? "warp" : "roll";
    cheat(name, body_.operands({n.value}));
  }

  /// A run of pins shares one visit of the probe. Their values read no state.
  void write(const ir::Pin& n) {
    if (!real_code_) {
      real_code_ = body_.declare({.name = "code", .type = "bytes", .in_memory = true},
                                 call("swapCode", {{.text = subject_.probe_code()}}));
    }
    body_.statement(subject_.pin(n.member, body_.operands({n.value})[0]));
    const bool is_last =
        position_ + 1 == test_.steps.size() || test_.steps[position_ + 1].as<ir::Pin>() == nullptr;
    if (is_last) body_.statement(call("swapCode", {*std::exchange(real_code_, std::nullopt)}));
  }

  void write(const ir::Call& n) {
    const Codes arguments = body_.operands(n.arguments);
    const Code data =
        n.route ? encode_call(body_, unit_.entity(test_.subject),
                              solidity::external_route(ir_, *n.route), arguments)
                : encode_call(body_, unit_.import(solidity::kFactoryPath, "ICambrianFactory"),
                              solidity::external_deploy(ir_, test_.subject), arguments);
    const Code sender = ir_.known_word(n.sender) == ir::kTester ? Code{.text = "address(this)"}
                                                                : body_.expr(n.sender);
    const Code value = body_.expr(n.value);
    if (n.keeps_logs) cheat("recordLogs", {});
    if (n.may_revert) {
      body_.statement(
          call("attempt", {data, {.text = n.route ? "subject" : "factory"}, sender, value}));
    } else if (!n.route) {
      body_.statement(call("deploy", {data, value, label()}));
    } else if (const Code reply = call("call", {data, sender, value, label()});
               n.result && body_.is_read(*n.result)) {
      const ir::Local& result = ir_[*n.result];
      body_.define(*n.result,
                   body_.declare(unit_.variable(result.name, result.type),
                                 Code{.text = fmt::format("abi.decode({}, ({}))", reply.text,
                                                          unit_.type(result.type)),
                                      .depth = reply.depth}));
    } else {
      body_.statement(reply);
    }
  }

  void write(const ir::Expect& n) {
    const ir::Expr& condition = ir_[n.condition];
    if (condition.is_comparison()) {
      const Codes sides = body_.operands(condition.operands);
      const std::string helper = comparison_helper(unit_, condition.as<ir::Primitive>()->op,
                                                   ir_.type_of(condition.operands[0]));
      body_.statement(call(helper, {sides[0], sides[1], label()}));
    } else if (condition.is(ir::Op::map_only)) {
      const Code has_others = body_.negated(n.condition);
      const auto block = out().block("if ({})", body_.use(has_others));
      const Code actual = shown(unit_, ir_.type_of(condition.operands[0]),
                                body_.operands({condition.operands[0]})[0]);
      body_.statement(call(unit_.import(kReportPath, "mismatch"),
                           {label(), {.text = "\"no other entries\""}, actual}));
    } else {
      body_.statement(call(unit_.import(kReportPath, "expectTrue"),
                           {body_.operands({n.condition})[0], label()}));
    }
  }

  void write(const ir::ExpectRevert& n) {
    using Kind = ir::Failure::Kind;
    const ir::Failure& failure = n.failure;
    const Codes arguments = body_.operands(failure.arguments);
    const auto exactly = [&](const Code& data) {
      body_.statement(call("expectRevert", {data, label()}));
    };
    const auto built_in = [&](std::string_view signature, const Code& argument) {
      exactly(call("abi.encodeWithSignature", {{.text = quote(signature)}, argument}));
    };
    const auto named = [&](const std::string& selector, std::string_view name) {
      body_.statement(
          call("expectRevertNamed", {{.text = selector}, {.text = quote(name)}, label()}));
    };
    if (failure.kind == Kind::any) {
      body_.statement(call("expectAnyRevert", {label()}));
    } else if (failure.kind == Kind::panic) {
      arguments.empty() ? named("bytes4(keccak256(\"Panic(uint256)\"))", "Panic")
                        : built_in("Panic(uint256)", arguments[0]);
    } else if (failure.kind == Kind::error) {
      const ir::Signal& error = ir_[failure.error];
      arguments.size() == error.fields.size()
          ? exactly(encode_error(body_, error, arguments))
          : named(unit_.declared(error) + ".selector", error.name);
    } else {
      built_in("Error(string)", {.text = quote(solidity::failure_message(failure))});
    }
  }

  void write(const ir::ExpectLogs& n) {
    const Code logs = body_.declare(
        {.name = "logs", .type = unit_.import(kVmPath, "Vm") + ".Log[]", .in_memory = true},
        call("takeLogs", {}));
    for (const ir::Emit& log : n.logs) {
      const solidity::LogParts parts =
          encode_log(body_, ir_[log.event], body_.operands(log.arguments));
      const auto held = [&](const char* name, const Code& code) {
        return body_.declare({.name = name, .type = "bytes", .in_memory = true}, code);
      };
      const Code topics = held("topics", call("abi.encode", parts.topics));
      body_.statement(call("expectLog", {logs, topics, held("data", parts.data), label()}));
    }
  }

  Body& body_;
  solidity::Unit& unit_;
  const ir::Module& ir_;
  Subject& subject_;
  const ir::Test& test_;
  Map<ir::LocalId, Draw> draws_;
  std::size_t position_ = 0;
  std::size_t drawn_ = 0;
  std::vector<ir::LocalId> unnoted_;
  std::optional<Code> real_code_;
};

}  // namespace

solidity::Variable fuzz_parameter(solidity::Unit& unit, ir::LocalId input) {
  const ir::Local& local = unit.ir()[input];
  switch (unit.ir()[local.type].kind) {
    // Foundry would draw an enum out of its range.
    case TypeKind::enumeration: return {.name = local.name + "_draw", .type = "uint256"};
    case TypeKind::map:
      return {.name = local.name + "_draw", .type = "uint256[8]", .in_memory = true};
    default: return unit.variable(local.name, local.type);
  }
}

void write_steps(Body& body, Subject& subject, const ir::Test& test, const Codes& parameters) {
  StepWriter(body, subject, test, parameters).run();
}

}  // namespace cambrian::foundry
