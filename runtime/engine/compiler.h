#pragma once

#include <functional>
#include <map>
#include <variant>

#include "engine/known_reads.h"
#include "ir/reach.h"

namespace cambrian::engine {

/// Turns one test, and the routes and functions that it reaches, into bytecode.
class Compiler {
 public:
  Compiler(const ir::Module& ir, const ir::Test& test);

  Program run();

 private:
  /// The jumps that wait for one target.
  struct Jump {
    std::uint32_t position = 0;
    KnownReads known;
  };
  using Label = std::vector<Jump>;
  using Callee = std::variant<ir::FunctionId, ir::RouteId>;
  /// A route whose body is written into the step that calls it.
  struct Expansion {
    Register result = 0;
    Label exits;
  };
  /// The forks from the first up to the second.
  using Forks = std::pair<std::size_t, std::size_t>;

  // compiler.cpp
  Register fresh();
  Register constant(const Word& value);
  Register text(const std::string& bytes);
  std::uint32_t list(Registers registers);
  [[nodiscard]] std::uint32_t here() const {
    return static_cast<std::uint32_t>(program_.code.size());
  }
  void emit(Opcode opcode, std::uint32_t a = 0, std::uint32_t b = 0, std::uint32_t c = 0,
            std::uint32_t d = 0);
  /// Emits an instruction that computes a new register.
  Register result_of(Opcode opcode, std::uint32_t b, std::uint32_t c = 0, std::uint32_t d = 0);
  /// The same for one that takes a list and cannot fail. If all are constants, so is the result.
  Register built(Opcode opcode, Registers operands, std::uint32_t c = 0, std::uint32_t d = 0);
  void jump(Label& label, Opcode opcode, std::uint32_t a = 0, std::uint32_t b = 0);
  void place(Label& label);
  /// Notes that both ways out of the forks come here.
  void join(Forks forks);
  void bind(const std::vector<ir::LocalId>& locals, const Registers& registers);
  Register apply(ir::FunctionId id, const Registers& arguments);
  /// Runs a route in the given frame, and returns the register of its result.
  Register invoke(ir::RouteId id, const Registers& arguments, const Frame& frame);
  Register call(Callee callee, const Registers& arguments, const Frame& frame);
  void compile_routine(std::size_t number);

  // compile_expressions.cpp
  Register value(ir::ExprId id);
  Registers values(const ir::Exprs& ids);
  /// Evaluates into a register that something else also writes.
  void assign(Register target, ir::ExprId id);
  Register context(ir::ContextField field);
  /// Jumps if the condition has the given truth.
  Forks branch(ir::ExprId condition, bool when, Label& target);
  void compare(ir::Op op, ir::TypeId type, Register left, Register right, bool when, Label& target);
  void compare_structures(ir::TypeId id, Register left, Register right, bool when, Label& target);
  Register primitive(ir::ExprId id, ir::Op op);
  Register on_collection(const ir::Expr& e, const Registers& operands);
  Register truth_of(ir::ExprId condition);
  Register arithmetic(ir::Op op, const ir::Expr& e);
  Register convert(ir::ExprId id, Register operand);
  std::optional<Register> hash_of_words(const ir::Expr& bytes);
  Register size_of(ir::TypeId type, Register sized);
  /// Panics unless `low < high`.
  void demand_less(Register low, Register high, Panic panic);
  Register field(Register structure, std::optional<std::size_t> position);
  Register construct(const ir::Type& type, std::size_t variant, const Registers& payload);
  Register updated(ir::TypeId type, Register structure, std::size_t position, Register part);
  Register fold(const ir::Fold& n, const ir::Expr& e);
  /// `prepare` runs once after the source, and `guard` may jump to the end before each round.
  void loop(ir::ExprId source, const ir::Round& round, const std::function<void()>& prepare,
            const std::function<void(Label&)>& guard, const std::function<void()>& body);

  // compile_statements.cpp
  void block(const ir::Block& statements);
  std::uint32_t failure(const ir::Failure& thrown);
  void fail_with(FailureCode code);
  [[nodiscard]] std::uint32_t slot(ir::MemberId member) const;
  /// Replaces what is at a place by what `change` makes of it. It calls its argument to read it.
  using Change = std::function<Register(const std::function<Register()>&)>;
  void rewrite(const ir::Place& at, const Change& change);
  Register rewritten(ir::TypeId type, const std::function<Register()>& read,
                     std::span<const ir::Selector> path, const Change& change);
  void on(const ir::Bind& n);
  void on(const ir::Require& n);
  void on(const ir::Fail& n);
  void on(const ir::Write& n);
  void on(const ir::Erase& n);
  void on(const ir::Push& n);
  void on(const ir::If& n);
  void on(const ir::Loop& n);
  void on(const ir::Emit& n);
  void on(const ir::Return& n);
  void on(const ir::Invoke& n);

  // compile_calls.cpp
  Register address_of(ir::EntityId entity, Registers identity);
  Register base_of(Register instance);
  std::uint32_t coding(ir::RouteId route, Registers registers);
  void fail_unless(Opcode test, Register a, Register b);
  void pay(Register payer, const Frame& callee);
  /// The frame of a call that the running code makes, but for its base.
  Frame callee_frame(Register destination, Register paid);
  Register run_paid(ir::RouteId route, const Registers& arguments, const Frame& callee);
  Register run_decoded(ir::RouteId route, Register data, const Frame& callee);
  /// Runs what answers the route at `callee.self`. It deepens the call and finds the base.
  Register dispatch(ir::RouteId route, const Registers& arguments, Frame callee);
  void receive(ir::EntityId entity, const ir::Transfer& transfer, Register data,
               const Frame& callee, Label& end);
  /// `callee` has the payer as its sender.
  void deploy(ir::EntityId id, const Registers& arguments, Frame callee);
  /// A call that a step makes, or an expression in one.
  Register transact(ir::RouteId route, ir::ExprId target, const Registers& arguments, Frame callee);
  Register query(ir::RouteId route, const ir::Expr& e);
  void on(const ir::Send& n);
  void on(const ir::Transfer& n);
  void on(const ir::Deploy& n);

  // compile_steps.cpp
  void compile_case();
  void compile_steps(const ir::Steps& steps);
  Register noted(ir::ExprId id);
  void end_move(Outcome outcome);
  void unless_jumped(Label& label, Opcode opcode);
  void expect_that(Opcode test, std::size_t number);
  void handle_revert(const ir::Call& n, Register result, Label& reverted);
  void on(const ir::Draw& n);
  void on(const ir::Assume& n);
  void on(const ir::Skip& n);
  void on(const ir::Assign& n);
  void on(const ir::SetBlock& n);
  void on(const ir::SetBalance& n);
  void on(const ir::Pin& n);
  void on(const ir::Call& n);
  void on(const ir::Expect& n);
  void on(const ir::ExpectRevert& n);
  void on(const ir::ExpectLogs& n);
  void on(const ir::ExpectEffects& n);

  const ir::Module& ir_;
  const ir::Test& test_;
  ir::Reach reach_;
  Program program_;
  bool keeps_logs_ = false;
  bool keeps_effects_ = false;

  std::map<Word, Register> words_;
  Map<std::string, Register> texts_;
  Map<ir::ConstantId, Register> named_constants_;
  Set<Register> constants_;
  std::vector<Instruction> constant_code_;
  Map<ir::LocalId, Register> locals_;
  Map<Register, Register> bases_;  ///< Of the instances whose addresses these registers hold.
  std::vector<Callee> callees_;    ///< By routine.
  std::map<Callee, std::uint32_t> routine_of_;

  KnownReads known_;
  Frame frame_;
  bool in_route_ = false;
  bool in_routine_ = false;
  Expansion* expansion_ = nullptr;
  const std::vector<ir::Input>* inputs_ = nullptr;  ///< Of the case or the action.
  bool move_has_changed_ = false;  ///< Whether the action has changed what no revert undoes.
  Label checks_;
};

}  // namespace cambrian::engine
