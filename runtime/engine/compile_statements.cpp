#include "engine/compiler.h"

namespace cambrian::engine {

void Compiler::block(const ir::Block& statements) {
  for (const ir::Stmt& stmt : statements)
    std::visit([&](const auto& node) { this->on(node); }, stmt.node);
}

std::uint32_t Compiler::failure(const ir::Failure& thrown) {
  using Kind = ir::Failure::Kind;
  Registers arguments = values(thrown.arguments);
  program_.failures.push_back(
      {.kind = thrown.kind == Kind::static_change ? Kind::empty : thrown.kind,
       .code = thrown.code,
       .error = thrown.error,
       .arguments = std::move(arguments)});
  return static_cast<std::uint32_t>(program_.failures.size() - 1);
}

void Compiler::fail_with(FailureCode code) {
  emit(Opcode::fail, static_cast<std::uint32_t>(program_.failures.size()));
  program_.failures.push_back(std::move(code));
}

std::uint32_t Compiler::slot(ir::MemberId member) const {
  const std::vector<ir::MemberId>& members = ir_[ir_[member].owner.value()].members;
  return static_cast<std::uint32_t>(std::ranges::find(members, member) - members.begin());
}

Register Compiler::rewritten(ir::TypeId type, const std::function<Register()>& read,
                             std::span<const ir::Selector> path, const Change& change) {
  using Kind = ir::Selector::Kind;
  if (path.empty()) return change(read);
  const ir::Selector& step = path.front();
  const Register whole = read();
  const Register where = step.kind == Kind::field ? 0 : value(step.operand);
  const auto read_part = [&] {
    if (step.kind == Kind::field) return field(whole, step.field);
    return result_of(step.kind == Kind::key ? Opcode::map_get : Opcode::item_at, whole, where);
  };
  const Register part = rewritten(ir_.type_below(type, step), read_part, path.subspan(1), change);
  if (step.kind == Kind::field) return updated(type, whole, step.field, part);
  return result_of(step.kind == Kind::key ? Opcode::map_put : Opcode::replace, whole, where, part);
}

void Compiler::rewrite(const ir::Place& at, const Change& change) {
  const Register base = at.instance ? base_of(value(*at.instance)) : frame_.base;
  const auto read = [&] { return result_of(Opcode::load, base, slot(at.member)); };
  emit(Opcode::store, rewritten(ir_[at.member].type, read, at.path, change), base, slot(at.member));
}

void Compiler::on(const ir::Bind& n) {
  const bool is_step = !in_route_ && !in_routine_;
  bind({n.local}, {is_step ? noted(n.value) : value(n.value)});
}

void Compiler::on(const ir::Require& n) {
  Label holds;
  branch(n.condition, true, holds);
  on(ir::Fail{n.failure});
  place(holds);
}

void Compiler::on(const ir::Fail& n) { emit(Opcode::fail, failure(n.failure)); }

void Compiler::on(const ir::Write& n) {
  const Register stored = n.value ? value(*n.value) : 0;
  rewrite(n.place, [&](const auto& read) { return n.value ? stored : read(); });
}

void Compiler::on(const ir::Erase& n) {
  const Register key = value(n.key);
  rewrite(n.place,
          [&](const auto& read) { return this->result_of(Opcode::map_erase, read(), key); });
}

void Compiler::on(const ir::Push& n) {
  const Register element = value(n.value);
  rewrite(n.place,
          [&](const auto& read) { return this->result_of(Opcode::push, read(), element); });
}

void Compiler::on(const ir::If& n) {
  Label otherwise;
  Label end;
  const Forks forks = branch(n.condition, false, otherwise);
  block(n.then);
  if (!n.otherwise.empty()) jump(end, Opcode::jump);
  place(otherwise);
  block(n.otherwise);
  place(end);
  if (!ir::always_exits(n.then) && !ir::always_exits(n.otherwise)) join(forks);
}

void Compiler::on(const ir::Loop& n) {
  loop(n.source, n.round, [] {}, [](Label& /*end*/) {}, [&] { block(n.body); });
}

void Compiler::on(const ir::Emit& n) {
  // Where no test looks at logs, all that is left of one is whether its arguments fail.
  Registers arguments;
  for (const ir::ExprId argument : n.arguments) {
    if (keeps_logs_ || ir_[argument].facts.may_fail()) arguments.push_back(value(argument));
  }
  if (keeps_logs_) emit(Opcode::log, static_cast<std::uint32_t>(n.event), list(arguments));
}

void Compiler::on(const ir::Return& n) {
  if (expansion_ == nullptr) {
    emit(Opcode::leave, n.value ? value(*n.value) : constant(0));
    return;
  }
  if (n.value) assign(expansion_->result, *n.value);
  jump(expansion_->exits, Opcode::jump);
}

void Compiler::on(const ir::Invoke& n) { call(n.route, values(n.arguments), frame_); }

}  // namespace cambrian::engine
