#include "engine/compiler.h"

#include "ir/walk.h"
#include "ir/world.h"

namespace cambrian::engine {
namespace {

/// Past this length nothing is written in place, or the code would grow with steps times routes.
constexpr std::uint32_t kLongestExpandedCode = 6000;
constexpr std::uint32_t kLargestExpandedFunction = 64;

}  // namespace

Program compile(const ir::Module& ir, const ir::Test& test) { return Compiler(ir, test).run(); }

Compiler::Compiler(const ir::Module& ir, const ir::Test& test)
    : ir_(ir), test_(test), reach_(ir::reach_of(ir, test)), program_{.ir = &ir} {
  for (const ir::Step* const step : ir::all_steps(test)) {
    const auto* const made = step->as<ir::Call>();
    keeps_logs_ = keeps_logs_ || (made != nullptr && made->keeps_logs);
    keeps_effects_ = keeps_effects_ || (made != nullptr && made->keeps_effects);
  }
  for (const ir::EntityId entity : ir.entities.ids()) {
    program_.slot_counts.push_back(static_cast<std::uint32_t>(ir[entity].members.size()));
  }
}

Program Compiler::run() {
  for (std::size_t i = 0; i <= index_of(ir::ContextField::skips_from); ++i) {
    program_.registers.push_back(ir::starting_value(static_cast<ir::ContextField>(i)));
  }
  program_.registers.resize(kRoutineFrame.depth + 1);
  compile_case();
  // Compiling one routine may queue more.
  for (std::size_t next = 0; next < callees_.size(); ++next) compile_routine(next);
  program_.constants.start = here();
  append(program_.code, constant_code_);
  emit(Opcode::pass);
  return std::move(program_);
}

Register Compiler::fresh() {
  program_.registers.emplace_back();
  return static_cast<Register>(program_.registers.size() - 1);
}

Register Compiler::constant(const Word& value) {
  const auto [entry, is_new] = words_.try_emplace(value);
  if (is_new) {
    entry->second = fresh();
    program_.registers.back() = value;
    constants_.insert(entry->second);
  }
  return entry->second;
}

Register Compiler::text(const std::string& bytes) {
  if (bytes.empty()) return constant(0);
  const auto [entry, is_new] = texts_.try_emplace(bytes);
  if (is_new) {
    program_.texts.push_back(bytes);
    entry->second = constant(program_.texts.size());
  }
  return entry->second;
}

std::uint32_t Compiler::list(Registers registers) {
  program_.lists.push_back(std::move(registers));
  return static_cast<std::uint32_t>(program_.lists.size() - 1);
}

void Compiler::emit(Opcode opcode, std::uint32_t a, std::uint32_t b, std::uint32_t c,
                    std::uint32_t d) {
  Instruction& added =
      program_.code.emplace_back(Instruction{.opcode = opcode, .a = a, .b = b, .c = c, .d = d});
  known_.follow(added);
  if (!added.is_fork()) return;
  added.d = static_cast<Edge>(program_.edge_count());
  program_.joins.push_back(0);
}

Register Compiler::result_of(Opcode opcode, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  if (const std::optional<Register> held = known_.find(opcode, b, c)) return *held;
  const Register result = fresh();
  emit(opcode, result, b, c, d);
  return result;
}

Register Compiler::built(Opcode opcode, Registers operands, std::uint32_t c, std::uint32_t d) {
  const bool is_constant =
      std::ranges::all_of(operands, [&](Register operand) { return constants_.contains(operand); });
  const Register result = result_of(opcode, list(std::move(operands)), c, d);
  if (is_constant) {
    constant_code_.push_back(program_.code.back());
    program_.code.pop_back();
    constants_.insert(result);
  }
  return result;
}

void Compiler::jump(Label& label, Opcode opcode, std::uint32_t a, std::uint32_t b) {
  label.push_back({here(), known_});
  emit(opcode, a, b);
}

void Compiler::place(Label& label) {
  for (const Jump& waiting : label) {
    program_.code[waiting.position].c = here();
    known_.meet(waiting.known);
  }
  label.clear();
}

void Compiler::join(Forks forks) {
  for (std::size_t fork = forks.first; fork < forks.second; ++fork) {
    if (program_.joins[fork] == 0) program_.joins[fork] = here();
  }
}

void Compiler::bind(const std::vector<ir::LocalId>& locals, const Registers& registers) {
  for (std::size_t i = 0; i < locals.size(); ++i) locals_[locals[i]] = registers[i];
}

/// A small function is written in place, which also lets the search tell its uses apart.
Register Compiler::apply(ir::FunctionId id, const Registers& arguments) {
  const ir::Function& function = ir_[id];
  if (function.is_probe) emit(Opcode::probe, arguments[0], arguments[1]);
  const ir::Facts& facts = ir_[function.body].facts;
  if (facts.size > kLargestExpandedFunction || here() >= kLongestExpandedCode) {
    const bool is_pure = !facts.has(~ir::Facts::kFails);
    return call(id, arguments, is_pure ? kRoutineFrame : frame_);
  }
  bind(function.parameters, arguments);
  return value(function.body);
}

Register Compiler::invoke(ir::RouteId id, const Registers& arguments, const Frame& frame) {
  if (in_route_ || in_routine_ || here() >= kLongestExpandedCode) return call(id, arguments, frame);
  const ir::Route& route = ir_[id];
  bind(route.parameters, arguments);
  Expansion expansion{.result = fresh()};
  const Frame outer = std::exchange(frame_, frame);
  expansion_ = &expansion;
  in_route_ = true;
  const std::size_t first_fork = program_.joins.size();
  // A last `return` need neither move nor jump.
  const auto* const last = route.body.empty() ? nullptr : route.body.back().as<ir::Return>();
  for (std::size_t i = 0; i + (last == nullptr ? 0 : 1) < route.body.size(); ++i) {
    std::visit([&](const auto& node) { this->on(node); }, route.body[i].node);
  }
  if (last != nullptr && last->value && expansion.exits.empty()) {
    expansion.result = value(*last->value);
    // A later step may change the time.
    if (expansion.result <= kRoutineFrame.depth) {
      expansion.result = result_of(Opcode::move, expansion.result);
    }
  } else if (last != nullptr && last->value) {
    assign(expansion.result, *last->value);
  }
  if (!expansion.exits.empty()) join({first_fork, program_.joins.size()});
  place(expansion.exits);
  in_route_ = false;
  expansion_ = nullptr;
  frame_ = outer;
  return expansion.result;
}

Register Compiler::call(Callee callee, const Registers& arguments, const Frame& frame) {
  const auto [routine, is_new] =
      routine_of_.try_emplace(callee, static_cast<std::uint32_t>(callees_.size()));
  if (is_new) callees_.push_back(callee);
  CallSite& site = program_.calls.emplace_back(CallSite{routine->second, arguments});
  if (frame != kRoutineFrame) site.frame = frame;
  return result_of(Opcode::call, static_cast<std::uint32_t>(program_.calls.size() - 1));
}

void Compiler::compile_routine(std::size_t number) {
  const Callee callee = callees_[number];
  const auto next_register = [&] { return static_cast<Register>(program_.registers.size()); };
  Routine routine{.start = here(), .first = next_register()};
  known_.forget();
  in_routine_ = true;
  in_route_ = std::holds_alternative<ir::RouteId>(callee);
  for (const ir::LocalId local : std::visit([&](auto id) { return ir_[id].parameters; }, callee)) {
    locals_[local] = fresh();
  }
  std::visit(Overloaded{[&](ir::FunctionId id) { emit(Opcode::leave, value(ir_[id].body)); },
                        [&](ir::RouteId id) {
                          routine.is_reentrant = ir_[id].calls_out;
                          block(ir_[id].body);
                          emit(Opcode::leave, constant(0));
                        }},
             callee);
  routine.length = here() - routine.start;
  routine.end = next_register();
  program_.routines.push_back(routine);
}

}  // namespace cambrian::engine
