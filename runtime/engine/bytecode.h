#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/verdict.h"

namespace cambrian::engine {

/// A register holds a word, or the handle of any other value. Each has one type for the whole
/// program, so the upper limbs of one that is unsigned and at most 64 bits wide stay zero. Every
/// routine has registers of its own, which are saved only if it is entered while it runs.
using Register = std::uint32_t;
using Registers = std::vector<Register>;

/// How a case, the set-up of an invariant or a move ended. Only a move is reverted or skipped.
enum class Outcome : std::uint8_t { passed, reverted, skipped, rejected, failed, exhausted };

inline bool is_fault(Outcome outcome) { return outcome >= Outcome::failed; }

/// `a`, `b` and `c` are registers, except where noted. `c` is the target of a jump.
enum class Opcode : std::uint8_t {
  move,       ///< a = b
  increment,  ///< a += 1

  // a = b op c
  add_narrow,
  subtract_narrow,
  multiply_narrow,
  divide_narrow,
  remainder_narrow,
  add_wide,  ///< Of `U256`, as is the next.
  subtract_wide,
  compute,  ///< Any other operator on two words.

  convert_signed,    ///< a = b, if it fits
  convert_unsigned,  ///< a = b, if it fits

  jump_if_true,  ///< Tests a.
  jump_if_false,
  // These compare a with b.
  jump_if_equal_narrow,
  jump_if_unequal_narrow,
  jump_if_less_narrow,
  jump_if_at_least_narrow,
  jump_if_equal,
  jump_if_unequal,
  jump_if_less,
  jump_if_at_least,
  jump,
  round,  ///< Starts the round of a loop at position a, which is b instructions long.
  call,   ///< a = the result of call site b
  leave,  ///< With the result a.
  fail,   ///< With failure number a.

  load,       ///< a = slot c of the instance at base b
  store,      ///< slot c of the instance at base b = a
  construct,  ///< a = a row of the words in list b
  cell,       ///< a = word c of the row b
  size,       ///< a = the size of the collection b
  item_at,    ///< a = the value at position c of b
  key_at,
  map_get,  ///< a = b[c]
  map_has,  ///< a = whether b holds c
  map_put,  ///< a = b, with d under the key c
  push,     ///< a = b, with c after its last

  draw,        ///< a = the input of site number b
  create,      ///< a = the base of a new instance of entity number c at the address b
  give_code,   ///< To the instance at the address a.
  begin_call,  ///< With the `CallFlag`s in a. A revert fails the case.
  begin_try,   ///< The same, but a revert is undone and goes on at c.
  end_call,    ///< That of a `Call` step has its result in a.
  end_move,    ///< With outcome a. The checks, at c, run if b is set.
  reject,
  unmet,
  pass,
  halt,  ///< Never in a program.

  // The rest are rare or slow, and stay out of the main loop.
  map_erase,   ///< a = b, without the key c
  replace,     ///< a = b, with d at position c
  vector,      ///< a = a `Vec` of list b
  text_size,   ///< a = the size of b
  byte_at,     ///< a = b[c]
  equal,       ///< a = whether b equals c, at type number d
  evaluate,    ///< a = the primitive expression number c, on list b
  hash_words,  ///< a = the Keccak hash of list b
  address_of,  ///< a = the address of entity number c with the identity in list b, from the seed d
  block_hash,  ///< a = that of block b
  probe,       ///< Reports the value a at the point b.

  encode,        ///< a = the call data of coding number b
  decode,        ///< The reverse, from a, or a revert.
  selects,       ///< a = whether c begins with the selector of coding number b
  recode_reply,  ///< a = the reply b of route number c, read as that of route number d

  balance,  ///< a = the balance of b
  set_balance,
  fund,    ///< Raises the balance of a to b.
  pay,     ///< Moves c from a to b.
  locate,  ///< a = the base of the instance at the address b, and c = its entity plus one, or zero
  deepen,  ///< a = b + 1, as the depth of a call
  begin_transfer,
  end_transfer,
  log,            ///< Event number a, with the arguments in list b.
  effect,         ///< To a, with value b and data c, from depth d.
  deployment,     ///< An effect too.
  reverted_with,  ///< a = whether the latest call matches failure number b
  logged,         ///< a = whether its logs match list number b
  had_effects,    ///< a = whether its effects match list number b
};

enum CallFlag : std::uint8_t {
  calls_route = 1U << 0U,
  keeps_logs = 1U << 1U,
  keeps_effects = 1U << 2U,
};

/// One way out of an instruction that can go two ways: `2 * fork`, plus one if it jumps, panics or
/// wraps.
using Edge = std::uint32_t;

struct Instruction {
  Opcode opcode{};
  ir::Op op{};  ///< Of arithmetic.
  IntType type;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t d = 0;  ///< Of a fork: its first edge.

  /// Whether it is a conditional jump, or arithmetic.
  [[nodiscard]] bool is_fork() const {
    return opcode >= Opcode::add_narrow && opcode <= Opcode::jump_if_at_least;
  }
  [[nodiscard]] bool is_conditional() const { return is_fork() && opcode >= Opcode::jump_if_true; }
};

/// The first registers hold the context, in the order of ir::ContextField.
constexpr Register context_register(ir::ContextField field) { return static_cast<Register>(field); }

/// The registers that tell which call is running.
struct Frame {
  Register base = context_register(ir::ContextField::skips_from) + 1;  ///< Of the instance's slots.
  Register depth = base + 1;
  Register self = context_register(ir::ContextField::self);
  Register sender = context_register(ir::ContextField::sender);
  Register value = context_register(ir::ContextField::value);
  Register is_static = context_register(ir::ContextField::is_static);

  bool operator==(const Frame&) const = default;
  [[nodiscard]] constexpr std::array<Register, 6> all() const {
    return {base, depth, self, sender, value, is_static};
  }
};
/// Where a routine finds them.
inline constexpr Frame kRoutineFrame;

/// A function or a route. Its parameters are its first registers.
struct Routine {
  std::uint32_t start = 0;
  std::uint32_t length = 0;
  Register first = 0;
  Register end = 0;
  bool is_reentrant = false;
};

struct CallSite {
  std::uint32_t routine = 0;
  Registers arguments;
  std::optional<Frame> frame;  ///< Unless the callee has the caller's.
};

/// Revert data whose arguments are in registers. As a pattern, it may leave out all of them.
struct FailureCode {
  ir::Failure::Kind kind = ir::Failure::Kind::empty;
  std::uint32_t code = 0;
  ir::SignalId error{};
  Registers arguments;
};

struct LogCode {
  ir::SignalId event{};
  Registers arguments;
};

struct EffectCode {
  std::optional<Register> destination;
  std::optional<Register> data;
  std::optional<Register> value;
};

/// A selector, and the arguments that follow it.
struct Coding {
  std::string selector;
  std::vector<ir::TypeId> types;
  Registers registers;
};

/// Where a case or a move asks for an input.
struct DrawSite {
  std::size_t input = 0;  ///< Its position among the inputs of the case or the action.
  Register target = 0;
  bool has_range = false;
  Register low = 0;
  Register high = 0;
  std::optional<Register> among;
  Registers likely_keys;
  std::vector<ir::TypeId> likely_types;
  bool is_duration = false;
};

/// What explains a step once it has run.
struct StepCode {
  std::uint32_t start = 0;
  /// Of an expectation, the observed operands. Of a call: its destination, sender, value and
  /// arguments. Of a step that sets or binds something: its destination if it has one, and the
  /// value.
  Registers operands;
  std::vector<ir::TypeId> types;
  std::optional<Register> reverted;  ///< Of a call that goes on either way.
};

/// A stretch of code that the machine is asked to run.
struct Segment {
  std::uint32_t start = 0;
  std::uint32_t length = 0;
};

/// One test, with the code that it reaches.
struct Program {
  const ir::Module* ir = nullptr;
  std::vector<Instruction> code;
  std::vector<Word> registers;     ///< Their first values, which are all there is to a word.
  std::vector<std::string> texts;  ///< The handle of each is its position plus one.
  Registers variables;             ///< Those that a step changes for the steps after it.
  Segment constants;               ///< It builds the other constants, once.
  Segment set_up;                  ///< All the steps of a property.
  std::vector<Segment> actions;
  std::vector<Registers> script;  ///< The inputs of each scripted move, which the set-up computes.

  std::vector<std::uint32_t> slot_counts;  ///< By entity.
  std::vector<Routine> routines;
  std::vector<CallSite> calls;
  std::vector<Registers> lists;
  std::vector<FailureCode> failures;
  std::vector<std::vector<LogCode>> log_lists;
  std::vector<std::vector<EffectCode>> effect_lists;
  std::vector<Coding> codings;
  std::vector<DrawSite> draws;
  std::vector<StepCode> steps;  ///< In the order of `ir::all_steps`, which is that of the code.
  /// For each fork, where its two ways meet again. Zero if they may not.
  std::vector<std::uint32_t> joins;

  [[nodiscard]] std::size_t edge_count() const { return 2 * joins.size(); }
};

Program compile(const ir::Module& ir, const ir::Test& test);

}  // namespace cambrian::engine
