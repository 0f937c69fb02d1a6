#include "engine/compiler.h"
#include "ir/abi.h"
#include "ir/world.h"

/// Sends, transfers and deployments. Each tests for the entities that the case may deploy.
namespace cambrian::engine {
namespace {

template <class Id>
std::uint32_t number(Id id) {
  return static_cast<std::uint32_t>(id);
}

}  // namespace

Register Compiler::address_of(ir::EntityId entity, Registers identity) {
  const Register seed = constant(ir::address_seed(ir_[entity].name));
  return built(Opcode::address_of, std::move(identity), number(entity), seed);
}

Register Compiler::base_of(Register instance) {
  if (const auto known = bases_.find(instance); known != bases_.end()) return known->second;
  const Register entity = fresh();
  const Register base = result_of(Opcode::locate, instance, entity);
  fail_unless(Opcode::jump_if_unequal_narrow, entity, constant(0));
  return base;
}

std::uint32_t Compiler::coding(ir::RouteId route, Registers registers) {
  program_.codings.push_back({.selector = ir::selector(ir::signature(ir_, route)),
                              .types = ir_.types_of(ir_[route].parameters),
                              .registers = std::move(registers)});
  return number(program_.codings.size() - 1);
}

void Compiler::pay(Register payer, const Frame& callee) {
  if (callee.value != constant(0)) emit(Opcode::pay, payer, callee.self, callee.value);
}

void Compiler::fail_unless(Opcode test, Register a, Register b) {
  Label holds;
  jump(holds, test, a, b);
  fail_with({});
  place(holds);
}

Frame Compiler::callee_frame(Register destination, Register paid) {
  return {.depth = frame_.depth,
          .self = destination,
          .sender = frame_.self,
          .value = paid,
          .is_static = frame_.is_static};
}

Register Compiler::run_paid(ir::RouteId route, const Registers& arguments, const Frame& callee) {
  if (callee.value != constant(0) && ir_[route].mutability != ir::Mutability::payable) {
    fail_unless(Opcode::jump_if_equal, callee.value, constant(0));
  }
  return invoke(route, arguments, callee);
}

Register Compiler::run_decoded(ir::RouteId route, Register data, const Frame& callee) {
  const Registers arguments =
      map_each(ir_[route].parameters, [&](ir::LocalId /*parameter*/) { return fresh(); });
  if (!arguments.empty()) emit(Opcode::decode, data, coding(route, arguments));
  return run_paid(route, arguments, callee);
}

Register Compiler::dispatch(ir::RouteId route, const Registers& arguments, Frame callee) {
  const Register entity = fresh();
  callee.base = result_of(Opcode::locate, callee.self, entity);
  fail_unless(Opcode::jump_if_unequal_narrow, entity, constant(0));
  callee.depth = result_of(Opcode::deepen, callee.depth);
  pay(callee.sender, callee);
  const Register result = fresh();
  Label end;
  for (const ir::Answer& answer : ir_[route].answers) {
    const ir::Route& answering = ir_[answer.route];
    if (!reach_.entities.contains(answering.owner.value())) continue;
    Label other;
    jump(other, Opcode::jump_if_unequal_narrow, entity, constant(index_of(*answering.owner) + 1));
    Register reply = 0;
    if (answering.parameters.empty() || answer.is_direct) {
      reply =
          run_paid(answer.route, answering.parameters.empty() ? Registers{} : arguments, callee);
    } else {
      reply =
          run_decoded(answer.route, result_of(Opcode::encode, coding(route, arguments)), callee);
    }
    if (ir_[route].result) {
      emit(answer.is_direct ? Opcode::move : Opcode::recode_reply, result, reply,
           number(answer.route), number(route));
    }
    jump(end, Opcode::jump);
    place(other);
  }
  fail_with({});
  place(end);
  return result;
}

void Compiler::on(const ir::Send& n) {
  const Register destination = value(n.destination);
  Frame callee = callee_frame(destination, value(n.value));
  const Registers arguments = values(n.arguments);
  if (ir_[n.route].is_read_only()) callee.is_static = constant(1);
  if (keeps_effects_) {
    emit(Opcode::effect, destination, callee.value,
         result_of(Opcode::encode, coding(n.route, arguments)), frame_.depth);
  }
  const Register result = dispatch(n.route, arguments, callee);
  if (n.result) bind({*n.result}, {result});
}

/// What an instance does with a raw call. It goes on at `end`, or fails.
void Compiler::receive(ir::EntityId entity, const ir::Transfer& transfer, Register data,
                       const Frame& callee, Label& end) {
  const ir::Entity& target = ir_[entity];
  for (const ir::RouteId route : ir::transfer_targets(ir_, entity, transfer)) {
    if (route == target.fallback) continue;
    Label other;
    if (route == target.receive) {
      jump(other, Opcode::jump_if_true, data);
    } else {
      jump(other, Opcode::jump_if_false, result_of(Opcode::selects, coding(route, {}), data));
    }
    run_decoded(route, data, callee);
    jump(end, Opcode::jump);
    place(other);
  }
  if (target.fallback && reach_.routes.contains(*target.fallback)) {
    run_paid(*target.fallback, {}, callee);
    jump(end, Opcode::jump);
  } else {
    fail_with({});
  }
}

void Compiler::on(const ir::Transfer& n) {
  const Register destination = value(n.destination);
  Frame callee = callee_frame(destination, value(n.value));
  const Register data = value(n.data);
  if (keeps_effects_) emit(Opcode::effect, destination, callee.value, data, frame_.depth);
  callee.depth = result_of(Opcode::deepen, frame_.depth);
  emit(Opcode::begin_transfer);
  pay(frame_.self, callee);
  const Register entity = fresh();
  callee.base = result_of(Opcode::locate, destination, entity);
  Label end;
  for (const ir::EntityId candidate : reach_.entities) {
    Label other;
    jump(other, Opcode::jump_if_unequal_narrow, entity, constant(index_of(candidate) + 1));
    receive(candidate, n, data, callee, end);
    place(other);
  }
  fail_unless(Opcode::jump_if_unequal, destination, constant(ir::kFactory));
  if (data != constant(0)) {
    jump(end, Opcode::jump_if_false, data);
    fail_unless(Opcode::jump_if_unequal, destination, constant(ir::kTester));
  }
  place(end);
  emit(Opcode::end_transfer);
}

void Compiler::deploy(ir::EntityId id, const Registers& arguments, Frame callee) {
  const ir::Entity& entity = ir_[id];
  if (callee.value != constant(0) && !ir_.deployments_accept_value) {
    fail_unless(Opcode::jump_if_equal, callee.value, constant(0));
  }
  pay(std::exchange(callee.sender, constant(ir::kFactory)), callee);
  emit(Opcode::create, callee.base, callee.self, number(id));
  for (std::size_t i = 0; i < entity.identity.size(); ++i) {
    emit(Opcode::store, arguments[i], callee.base, slot(entity.identity[i]));
  }
  const Frame outer = std::exchange(frame_, callee);
  for (const ir::MemberId member : entity.members) {
    const std::optional<ir::ExprId> initial = ir_[member].initial;
    if (initial) emit(Opcode::store, value(*initial), callee.base, slot(member));
  }
  frame_ = outer;
  const Registers given(arguments.begin() + std::ssize(entity.identity), arguments.end());
  if (!given.empty()) emit(Opcode::give_code, callee.self);
  if (entity.init) invoke(*entity.init, given, callee);
  if (given.empty()) emit(Opcode::give_code, callee.self);
}

void Compiler::on(const ir::Deploy& n) {
  const Register paid = value(n.value);
  const Registers arguments = values(n.arguments);
  const auto identity_end = arguments.begin() + std::ssize(ir_[n.entity].identity);
  Frame callee = callee_frame(address_of(n.entity, {arguments.begin(), identity_end}), paid);
  if (keeps_effects_) emit(Opcode::deployment, callee.self, paid, constant(0), frame_.depth);
  callee.depth = result_of(Opcode::deepen, frame_.depth);
  callee.base = fresh();
  deploy(n.entity, arguments, callee);
}

Register Compiler::transact(ir::RouteId route, ir::ExprId target, const Registers& arguments,
                            Frame callee) {
  callee.depth = constant(ir_.is_instance(target) ? 1 : 0);
  if (!ir_.is_instance(target)) return dispatch(route, arguments, callee);
  callee.base = base_of(callee.self);
  pay(callee.sender, callee);
  return run_paid(route, arguments, callee);
}

Register Compiler::query(ir::RouteId route, const ir::Expr& e) {
  const Registers operands = values(e.operands);
  return transact(route, e.operands[0], {operands.begin() + 1, operands.end()},
                  {.self = operands[0],
                   .sender = constant(ir::kTester),
                   .value = constant(0),
                   .is_static = constant(1)});
}

}  // namespace cambrian::engine
