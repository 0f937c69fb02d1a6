#include "engine/compiler.h"

namespace cambrian::engine {
namespace {

ir::Revert::Kind revert_kind(ir::Failure::Kind kind) {
  switch (kind) {
    case ir::Failure::Kind::code: return ir::Revert::Kind::code;
    case ir::Failure::Kind::error: return ir::Revert::Kind::error;
    case ir::Failure::Kind::panic: return ir::Revert::Kind::panic;
    case ir::Failure::Kind::wrong_sender: return ir::Revert::Kind::wrong_sender;
    case ir::Failure::Kind::any: break;
  }
  return ir::Revert::Kind::empty;
}

}  // namespace

void Compiler::block(const ir::Block& statements) {
  for (const ir::Stmt& stmt : statements)
    std::visit([&](const auto& node) { this->on(node); }, stmt.node);
}

std::uint32_t Compiler::failure(const ir::Failure& thrown) {
  program_.failures.push_back({.is_any = thrown.kind == ir::Failure::Kind::any,
                               .kind = revert_kind(thrown.kind),
                               .code = thrown.code,
                               .error = thrown.error,
                               .arguments = values(thrown.arguments)});
  return static_cast<std::uint32_t>(program_.failures.size() - 1);
}

std::uint32_t Compiler::slot(ir::MemberId member) {
  return slots_.try_emplace(member, static_cast<std::uint32_t>(slots_.size())).first->second;
}

/// The map that the first keys of a place select, ready to be changed in place.
Register Compiler::open(const ir::Place& at, std::size_t levels) {
  Register map = result_of(Opcode::open_map, slot(at.member));
  for (std::size_t i = 0; i < levels; ++i)
    map = result_of(Opcode::map_enter, map, value(at.keys[i]));
  return map;
}

void Compiler::on(const ir::Bind& n) {
  // A later store must not show through a map that a local holds.
  const Register bound = owned(n.value);
  locals_[n.local] = bound;
}

void Compiler::on(const ir::Require& n) {
  Label holds;
  branch(n.condition, true, holds);
  on(ir::Fail{n.failure});
  place(holds);
}

void Compiler::on(const ir::Fail& n) { emit(Opcode::fail, failure(n.failure)); }

void Compiler::on(const ir::Write& n) {
  const ir::Exprs& keys = n.place.keys;
  if (!n.value) {
    open(n.place, keys.size());
    return;
  }
  const Register stored = owned(*n.value);
  if (keys.empty()) {
    emit(Opcode::store, slot(n.place.member), stored);
    return;
  }
  const Register map = open(n.place, keys.size() - 1);
  emit(Opcode::map_put, map, value(keys.back()), stored);
}

void Compiler::on(const ir::Erase& n) {
  const Register map = open(n.place, n.place.keys.size());
  emit(Opcode::map_erase, map, value(n.key));
}

void Compiler::on(const ir::If& n) {
  Label otherwise;
  Label end;
  branch(n.condition, false, otherwise);
  block(n.then);
  if (!n.otherwise.empty()) jump(end, Opcode::jump);
  place(otherwise);
  block(n.otherwise);
  place(end);
}

void Compiler::on(const ir::Emit& n) {
  emit(Opcode::log, static_cast<std::uint32_t>(n.event), list(values(n.arguments)));
}

void Compiler::on(const ir::Return& n) {
  if (n.value) emit(Opcode::move, routine_->result, value(*n.value));
  routine_->exits ? jump(*routine_->exits, Opcode::jump) : emit(Opcode::leave);
}

}  // namespace cambrian::engine
