#include "foundry/steps.h"

#include "foundry/draws.h"
#include "foundry/expectations.h"
#include "foundry/support.h"
#include "foundry/values.h"
#include "ir/verdict.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "solidity/spelling.h"

namespace cambrian::foundry {
namespace {

using ir::ExprId;
using OnRevert = ir::Call::OnRevert;
using solidity::call;
using solidity::quote;

class StepWriter {
 public:
  StepWriter(Body& body, Instances& instances, const Line& line, const Codes& parameters)
      : body_(body),
        unit_(body.unit()),
        ir_(unit_.ir()),
        instances_(instances),
        line_(line),
        steps_(line.steps) {
    for (std::size_t i = 0; i < parameters.size(); ++i)
      inputs_[line.inputs[i].local] = {.name = line.inputs[i].name, .parameter = parameters[i]};
  }

  void run() {
    body_.expect_reads(line_.roots());
    for (position_ = 0; position_ < steps_.size(); ++position_) {
      const ir::Step& step = steps_[position_];
      const bool may_fail = std::ranges::any_of(
          ir::operands_of(step), [&](ExprId id) { return ir_[id].facts.may_fail(); });
      if (may_fail || drawn_ == inputs_.size()) note_inputs();
      if (may_fail) body_.statement(call("enter", {label()}));
      std::visit([&](const auto& node) { this->write(node); }, step.node);
    }
    if (line_.action) body_.statement(ending("Completed"));
  }

 private:
  struct Input {
    std::string name;
    Code parameter;
  };

  Writer& out() { return body_.out(); }
  Code label() { return {.text = quote(ir::step_label(unit_.sources(), steps_[position_].span))}; }
  void cheat(std::string_view name, const Codes& arguments = {}) {
    body_.statement(call(fmt::format("{}.{}", unit_.import(kVmPath, "vm"), name), arguments));
  }

  Code ending(std::string_view how) {
    return call("endMove", {{.text = fmt::to_string(line_.action.value_or(0))},
                            Code{.text = unit_.import(kHarnessPath, "Ending")}.dot(how)});
  }
  void end_move_if(const Code& condition, std::string_view how) {
    out().line("if ({}) return {};", body_.use(condition), body_.use(ending(how)));
  }

  void note(std::string_view function, ir::LocalId input) {
    body_.statement(call(function, {{.text = quote(inputs_.at(input).name)},
                                    shown(unit_, ir_[input].type, body_.local(input))}));
  }

  void note_inputs() {
    if (unnoted_.empty()) return;
    const auto block = out().block("if (explaining)");
    for (const ir::LocalId local : std::exchange(unnoted_, {})) note("noteInput", local);
  }

  void write(const ir::Draw& n) {
    const Code& parameter = inputs_.at(n.local).parameter;
    body_.define(n.local,
                 line_.arrival == Arrival::given ? parameter : write_draw(body_, n, parameter));
    if (line_.arrival == Arrival::logged) note("logInput", n.local);
    if (line_.arrival == Arrival::drawn) unnoted_.push_back(n.local);
    ++drawn_;
  }

  void write(const ir::Bind& n) { body_.bind(n.local, n.value); }
  void write(const ir::Assign& n) { body_.assign(body_.local(n.local), body_.expr(n.value)); }
  void write(const ir::Skip& n) { end_move_if(body_.expr(n.condition), "Skipped"); }

  void write(const ir::Assume& n) {
    // Foundry would fail a campaign for too many rejections, where ours only ends the trace.
    line_.action ? end_move_if(body_.negated(n.condition), "Rejected")
                 : cheat("assume", {body_.operand(n.condition)});
  }

  void write(const ir::SetBalance& n) {
    body_.statement(call("setBalance", body_.operands({n.destination, n.value})));
  }

  void write(const ir::SetBlock& n) {
    std::string_view name = "chainId";
    if (n.field != ir::ContextField::chain_id)
      name = n.field == ir::ContextField::timestamp ? "warp" : "roll";
    cheat(name, {body_.operand(n.value)});
  }

  /// A run of pins shares one visit of the probe. Their values read no state.
  void write(const ir::Pin& n) {
    Probe& probe = instances_.probe(*ir_[n.member].owner);
    const Code instance = body_.expr(n.destination);
    if (!own_code_) own_code_ = probe.enter(body_, instance);
    probe.pin(body_, instance, n.member, body_.operand(n.value));
    const ir::Pin* const next =
        position_ + 1 < steps_.size() ? steps_[position_ + 1].as<ir::Pin>() : nullptr;
    if (next == nullptr || !ir::same_expression(ir_, next->destination, n.destination))
      Probe::leave(body_, instance, *std::exchange(own_code_, std::nullopt));
  }

  [[nodiscard]] bool may_go_too_deep(const ir::Call& n) const {
    if (n.route) return may_nest_too_deep(ir_, *n.route, n.destination);
    return ir_[n.entity].init && ir_[*ir_[n.entity].init].may_nest_too_deep;
  }

  /// Whether the route that answers may reply with something else than the result.
  [[nodiscard]] bool may_reply_amiss(const ir::Call& n) const {
    return n.route && ir_[*n.route].result && !ir_.is_instance(n.destination) &&
           !std::ranges::all_of(ir_[*n.route].answers, &ir::Answer::is_direct);
  }

  /// Makes the call, keeps what later steps expect of it, and returns its `Outcome`.
  Code transact(const ir::Call& n, Codes parts) {
    const bool is_watched = n.keeps_effects || may_go_too_deep(n);
    if (n.keeps_logs) cheat("recordLogs");
    if (is_watched) cheat("startStateDiffRecording");
    if (may_reply_amiss(n))
      parts.push_back({.text = fmt::format("this.{}.selector", instances_.decoder(*n.route))});
    const Code outcome = body_.declare(
        {.name = "outcome", .type = unit_.import(kHarnessPath, "Outcome"), .in_memory = true},
        call(may_reply_amiss(n) ? "transactForReply" : "transact", parts));
    const auto kept = [&](const char* name, std::string_view type, const Code& value) {
      return body_.declare({.name = name,
                            .type = fmt::format("{}.{}[]", unit_.import(kVmPath, "Vm"), type),
                            .in_memory = true},
                           value);
    };
    if (is_watched) {
      const Code effects =
          call(unit_.import(kEffectsPath, "takeEffects"), {outcome, {.text = "factory"}, label()});
      if (n.keeps_effects) effects_ = kept("effects", "AccountAccess", effects);
      if (!n.keeps_effects) body_.statement(effects);
    }
    if (n.keeps_logs) logs_ = kept("logs", "Log", call("takeLogs", {outcome}));
    return outcome;
  }

  /// Deals with a revert as the call says, and returns its reply.
  Code judge(const ir::Call& n, const Code& outcome) {
    const Code reverted = outcome.dot("reverted");
    switch (n.on_revert) {
      case OnRevert::fail: return call("replyOf", {outcome, label()});
      case OnRevert::reject: cheat("assume", {{.text = '!' + reverted.text}}); break;
      case OnRevert::end_move: end_move_if(reverted, "Reverted"); break;
      case OnRevert::go_on:
        outcome_ = outcome;
        if (n.reverted) body_.bind(*n.reverted, reverted);
        break;
    }
    return outcome.dot("data");
  }

  void write(const ir::Call& n) {
    const solidity::Callee callee =
        n.route ? solidity::own_callee_of(unit_, *n.route)
                : solidity::factory_callee(unit_, solidity::external_deploy(ir_, n.entity));
    // An identity also goes into the instance's label.
    const auto split = n.arguments.begin() +
                       static_cast<std::ptrdiff_t>(n.route ? 0 : ir_[n.entity].identity.size());
    const Codes identity = map_each(ir::Exprs{n.arguments.begin(), split},
                                    [&](ExprId id) { return body_.held(id, "identity"); });
    Codes arguments = identity;
    append(arguments, body_.operands({split, n.arguments.end()}));
    Codes parts{n.route ? body_.held(n.destination, "target") : Code{.text = "factory"},
                encode_call(body_, callee, arguments),
                ir_.known_word(n.sender) == ir::kTester ? Code{.text = "address(this)"}
                                                        : body_.held(n.sender, "sender"),
                body_.held(n.value, "value"), label()};
    const bool is_plain = n.on_revert == OnRevert::fail && !n.keeps_logs && !n.keeps_effects &&
                          !may_go_too_deep(n) && !may_reply_amiss(n);

    // No call of a getter or a cheatcode may come between the recording and the transaction.
    if (!is_plain && parts[1].depth > 1)
      parts[1] = body_.declare(solidity::bytes_named("data"), parts[1]);
    const Code reply = is_plain ? call("call", parts) : judge(n, transact(n, parts));
    if (n.result && (!n.route || body_.is_read(*n.result))) {
      write_result(n, callee.function, reply, identity);
    } else if (n.on_revert == OnRevert::fail) {
      body_.statement(reply);
    }
  }

  void write_result(const ir::Call& n, const solidity::External& function, Code reply,
                    const Codes& identity) {
    const ir::Local& local = ir_[*n.result];
    if (reply.depth > 1) reply = body_.declare(solidity::bytes_named("reply"), reply);
    const auto value = [&] {
      const Code decoded = decode_reply(unit_, function, reply);
      if (!n.route) return instances_.named(body_, n.entity, decoded, identity);
      return ir_.is_instance(n.destination) ? decoded : normalized(unit_, local.type, decoded);
    };
    if (n.on_revert != OnRevert::go_on) {
      body_.is_read(*n.result) ? body_.bind(*n.result, value()) : body_.statement(value());
      return;
    }
    body_.bind(*n.result, Code{.text = unit_.literal(local.type, 0)});
    const auto then = out().block("if (!{})", outcome_.dot("reverted").text);
    body_.assign(body_.local(*n.result), value());
  }

  void write(const ir::Expect& n) { write_expect(body_, n, label()); }
  void write(const ir::ExpectRevert& n) { write_expect(body_, n, outcome_, label()); }
  void write(const ir::ExpectLogs& n) { write_expect(body_, n, logs_, label()); }
  void write(const ir::ExpectEffects& n) { write_expect(body_, n, effects_, label()); }

  Body& body_;
  solidity::Unit& unit_;
  const ir::Module& ir_;
  Instances& instances_;
  const Line& line_;
  const ir::Steps& steps_;
  Map<ir::LocalId, Input> inputs_;
  std::size_t position_ = 0;
  std::size_t drawn_ = 0;
  std::vector<ir::LocalId> unnoted_;
  std::optional<Code> own_code_;
  // Of the latest call that keeps each.
  Code outcome_;
  Code logs_;
  Code effects_;
};

}  // namespace

ir::Exprs Line::roots() const {
  ir::Exprs all;
  for (const ir::Step& step : steps) {
    if (arrival != Arrival::given || step.as<ir::Draw>() == nullptr)
      append(all, ir::operands_of(step));
  }
  return all;
}

void write_steps(Body& body, Instances& instances, const Line& line, const Codes& parameters) {
  StepWriter(body, instances, line, parameters).run();
}

}  // namespace cambrian::foundry
