#include "engine/compiler.h"

#include "ir/world.h"

namespace cambrian::engine {

Program compile(const ir::Module& ir, const ir::Case& test) { return Compiler(ir, test).run(); }

Program Compiler::run() {
  for (std::size_t i = 0; i <= index_of(ir::ContextField::skips_from); ++i) {
    program_.registers.push_back(ir::starting_value(static_cast<ir::ContextField>(i)));
  }
  program_.registers[context_register(ir::ContextField::skips_from)] = test_.skips_from ? 1 : 0;
  compile_steps();
  // Compiling one routine may queue more.
  for (std::size_t next = 0; next < routines_.size();) compile_routine(routines_[next++]);
  for (const Routine& routine : routines_) {
    for (const std::uint32_t at : routine.calls) {
      program_.code[at].b = routine.length;
      program_.code[at].c = routine.start;
    }
  }
  program_.slot_count = slots_.size();
  return std::move(program_);
}

Register Compiler::fresh() {
  program_.registers.emplace_back();
  return static_cast<Register>(program_.registers.size() - 1);
}

Register Compiler::constant(const Word& value) {
  const auto [entry, is_new] = constants_.try_emplace(value);
  if (is_new) {
    entry->second = fresh();
    program_.registers.back() = value;
  }
  return entry->second;
}

std::uint32_t Compiler::list(Registers registers) {
  program_.lists.push_back(std::move(registers));
  return static_cast<std::uint32_t>(program_.lists.size() - 1);
}

void Compiler::emit(Opcode opcode, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  program_.code.push_back({.opcode = opcode, .a = a, .b = b, .c = c});
  program_.uses_balances =
      program_.uses_balances || (opcode >= Opcode::balance && opcode <= Opcode::pay);
}

Register Compiler::result_of(Opcode opcode, std::uint32_t b, std::uint32_t c) {
  const Register result = fresh();
  emit(opcode, result, b, c);
  return result;
}

void Compiler::jump(Label& label, Opcode opcode, std::uint32_t a, std::uint32_t b) {
  label.push_back(here());
  emit(opcode, a, b);
}

void Compiler::place(Label& label) {
  for (const std::uint32_t at : label) program_.code[at].c = here();
}

/// Writes a route's body into the step that calls it, which saves the call and its moves.
Register Compiler::expand(ir::RouteId id, const Registers& arguments) {
  const ir::Route& route = ir_[id];
  for (std::size_t i = 0; i < arguments.size(); ++i) locals_[route.parameters[i]] = arguments[i];
  Routine expansion{.callee = id, .result = fresh(), .exits = Label{}};
  routine_ = &expansion;
  block(route.body);
  routine_ = nullptr;
  Label& exits = *expansion.exits;
  if (!route.body.empty() && route.body.back().as<ir::Return>() != nullptr) {
    // The last `return` would jump to the next instruction.
    exits.pop_back();
    program_.code.pop_back();
  }
  place(exits);
  return expansion.result;
}

Register Compiler::invoke(Callee callee, const Registers& arguments) {
  // Past this length the code would grow with steps times routes.
  constexpr std::uint32_t kLongestExpandedCode = 2000;
  const auto* const route = std::get_if<ir::RouteId>(&callee);
  if (route != nullptr && routine_ == nullptr && here() < kLongestExpandedCode) {
    return expand(*route, arguments);
  }
  Routine*& routine = routine_of_[callee];
  if (routine == nullptr) {
    routine = &routines_.emplace_back(Routine{.callee = callee, .result = fresh()});
    routine->parameters = map_each(arguments, [&](Register /*argument*/) { return fresh(); });
  }
  for (std::size_t i = 0; i < arguments.size(); ++i)
    emit(Opcode::move, routine->parameters[i], arguments[i]);
  jump(routine->calls, Opcode::call);
  // The next call of the same code overwrites its result.
  return result_of(Opcode::move, routine->result);
}

void Compiler::compile_routine(Routine& routine) {
  routine_ = &routine;
  routine.start = here();
  const auto& parameters = std::visit([&](auto id) { return ir_[id].parameters; }, routine.callee);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    locals_[parameters[i]] = routine.parameters[i];
  std::visit(Overloaded{[&](ir::FunctionId id) {
                          emit(Opcode::move, routine.result, value(ir_[id].body));
                        },
                        [&](ir::RouteId id) { block(ir_[id].body); }},
             routine.callee);
  emit(Opcode::leave);
  routine.length = here() - routine.start;
}

}  // namespace cambrian::engine
