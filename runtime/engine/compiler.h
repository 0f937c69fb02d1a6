#pragma once

#include <deque>
#include <map>
#include <variant>

#include "engine/bytecode.h"

namespace cambrian::engine {

/// Turns one case, and the routes and functions that it reaches, into bytecode.
class Compiler {
 public:
  Compiler(const ir::Module& ir, const ir::Case& test) : ir_(ir), test_(test) {}

  Program run();

 private:
  /// The jumps that wait for one target.
  using Label = std::vector<std::uint32_t>;
  using Callee = std::variant<ir::FunctionId, ir::RouteId>;
  struct Routine {
    Callee callee;
    Registers parameters;
    Register result = 0;
    Label calls;
    std::uint32_t start = 0;
    std::uint32_t length = 0;
    std::optional<Label> exits;  ///< If it is expanded in place.
  };

  // compiler.cpp
  Register fresh();
  Register constant(const Word& value);
  std::uint32_t list(Registers registers);
  [[nodiscard]] std::uint32_t here() const {
    return static_cast<std::uint32_t>(program_.code.size());
  }
  void emit(Opcode opcode, std::uint32_t a = 0, std::uint32_t b = 0, std::uint32_t c = 0);
  /// Emits an instruction that computes a new register from `b` and `c`.
  Register result_of(Opcode opcode, std::uint32_t b, std::uint32_t c = 0);
  void jump(Label& label, Opcode opcode, std::uint32_t a = 0, std::uint32_t b = 0);
  void place(Label& label);
  /// Returns the register of the result.
  Register invoke(Callee callee, const Registers& arguments);
  Register expand(ir::RouteId id, const Registers& arguments);
  void compile_routine(Routine& routine);

  // compile_expressions.cpp
  Register value(ir::ExprId id);
  Registers values(const ir::Exprs& ids);
  /// Like `value`, but a map is one that nothing else refers to.
  Register owned(ir::ExprId id);
  /// Jumps if the condition has the given truth.
  void branch(ir::ExprId condition, bool when, Label& target);
  void compare(const ir::Expr& comparison, const Registers& sides, bool when, Label& target);
  Register primitive(ir::ExprId id, ir::Op op);
  Register arithmetic(ir::Op op, const ir::Expr& e);
  Register at_every_level(ir::TypeId map, Register result);
  Register only(const ir::Expr& e, const Registers& operands);
  Register changed_map(const ir::Expr& e);
  Register choice(const ir::Expr& e);
  Register query(ir::RouteId route, const ir::Expr& e);
  Register address_of(ir::EntityId entity, Registers identity);

  // compile_statements.cpp
  void block(const ir::Block& statements);
  std::uint32_t failure(const ir::Failure& thrown);
  std::uint32_t slot(ir::MemberId member);
  Register open(const ir::Place& at, std::size_t levels);
  void on(const ir::Bind& n);
  void on(const ir::Require& n);
  void on(const ir::Fail& n);
  void on(const ir::Write& n);
  void on(const ir::Erase& n);
  void on(const ir::If& n);
  void on(const ir::Emit& n);
  void on(const ir::Return& n);

  // compile_steps.cpp
  void compile_steps();
  void fail_without_data();
  void fail_if_paid(Register value);
  void deploy(const Registers& arguments, Register value, bool pays);
  void unless_jumped(Label& label, Opcode opcode);
  void on(const ir::Draw& n);
  void on(const ir::Assume& n);
  void on(const ir::SetBlock& n);
  void on(const ir::SetBalance& n);
  void on(const ir::Pin& n);
  void on(const ir::Call& n);
  void on(const ir::Expect& n);
  void on(const ir::ExpectRevert& n);
  void on(const ir::ExpectLogs& n);

  const ir::Module& ir_;
  const ir::Case& test_;
  Program program_;
  std::map<Word, Register> constants_;
  Map<ir::LocalId, Register> locals_;
  Map<ir::MemberId, std::uint32_t> slots_;
  std::deque<Routine> routines_;
  std::map<Callee, Routine*> routine_of_;
  Routine* routine_ = nullptr;  ///< Null while compiling the steps.
  bool subject_exists_ = false;
};

}  // namespace cambrian::engine
