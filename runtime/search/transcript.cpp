#include "search/transcript.h"

namespace cambrian::search {
namespace {

using engine::Opcode;
using Kind = Fact::Kind;

ir::Test keeping_everything(ir::Test test) {
  const auto keep = [](ir::Steps& steps) {
    for (ir::Step& step : steps) {
      if (auto* const call = std::get_if<ir::Call>(&step.node)) {
        call->keeps_logs = true;
        call->keeps_effects = true;
      }
    }
  };
  keep(test.steps);
  for (ir::Action& action : test.actions) keep(action.steps);
  return test;
}

}  // namespace

Transcriber::Transcriber(const ir::Module& ir, const ir::Test& test)
    : test_(keeping_everything(test)), subject_(ir, test_), replayer_(subject_) {
  replayer_.machine().observe(this);
}

std::optional<std::vector<Transaction>> Transcriber::run(const ir::Example& example) {
  calls_.clear();
  is_too_large_ = false;
  replayer_.run(to_choice(subject_.shapes, example));
  if (begun_ != nullptr) note_revert();
  return is_too_large_ ? std::nullopt : std::optional{std::move(calls_)};
}

void Transcriber::before(const engine::Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (begun_ == nullptr) {
    const bool begins = opcode == Opcode::begin_call || opcode == Opcode::begin_try;
    // A query keeps no logs.
    if (begins && (instruction.a & engine::keeps_logs) != 0) open(instruction);
  } else if (opcode == Opcode::end_call) {
    note_success(instruction.a);
  } else if (begun_->opcode == Opcode::begin_try &&
             &instruction == &subject_.program.code[begun_->c]) {
    note_revert();
  }
}

void Transcriber::open(const engine::Instruction& begin) {
  const engine::Machine& machine = replayer_.machine();
  const std::size_t step = machine.step_at(&begin);
  const engine::StepCode& code = subject_.program.steps[step];
  Transaction& call = calls_.emplace_back(Transaction{subject_.steps[step]->as<ir::Call>()});
  for (std::size_t i = 0; i < code.operands.size(); ++i) {
    call.operands.push_back(value_of(code.types[i], machine[code.operands[i]]));
  }
  begun_ = &begin;
}

void Transcriber::note_revert() {
  begun_ = nullptr;
  const engine::Signalled* const data = replayer_.machine().call_revert();
  // Without data, the case is exhausted.
  is_too_large_ = is_too_large_ || data == nullptr;
  if (data == nullptr) return;
  Fact fact{.kind = Kind::reverts, .revert = {data->kind, data->code, data->signal}};
  for (const Word& word : data->arguments) {
    std::vector<ir::Value>& arguments = fact.revert.arguments;
    arguments.push_back(value_of(subject_.ir[data->signal].fields[arguments.size()].type, word));
  }
  calls_.back().facts.push_back(std::move(fact));
}

void Transcriber::note_success(engine::Register result) {
  begun_ = nullptr;
  const ir::Module& ir = subject_.ir;
  const engine::Machine& machine = replayer_.machine();
  std::vector<Fact>& facts = calls_.back().facts;
  const std::optional<ir::RouteId> route = calls_.back().call->route;
  facts.push_back({.kind = Kind::returns});
  if (route && ir[*route].result) {
    facts.back().values = {value_of(*ir[*route].result, machine[result])};
  }
  for (const engine::Instance& instance : machine.world().state().instances) {
    std::size_t slot = instance.base;
    for (const ir::MemberId member : ir[instance.entity].members) {
      facts.push_back({.kind = Kind::leaves,
                       .member = member,
                       .values = {value_of(ir[member].type, machine.world().load(slot++))}});
    }
    facts.push_back({.kind = Kind::holds,
                     .values = {value_of(ir::kAddress, instance.address),
                                {.word = machine.world().balance(instance.address)}}});
  }
  for (const engine::Effect& effect : machine.effects()) {
    facts.push_back({.kind = Kind::sends,
                     .values = {value_of(ir::kAddress, effect.destination),
                                {.word = effect.value},
                                value_of(ir::kBytes, effect.data)}});
  }
  for (const engine::Signalled& log : machine.logs()) {
    Fact& fact = facts.emplace_back(Fact{.kind = Kind::emits, .revert = {.error = log.signal}});
    for (const Word& word : log.arguments) {
      fact.values.push_back(value_of(ir[log.signal].fields[fact.values.size()].type, word));
    }
  }
}

ir::Value Transcriber::value_of(ir::TypeId type, const Word& word) {
  try {
    ir::Value value = replayer_.machine().heap().value_of(type, word);
    replayer_.spell(type, value);
    return value;
  } catch (const engine::Exhausted&) {
    is_too_large_ = true;
    return {};
  }
}

}  // namespace cambrian::search
