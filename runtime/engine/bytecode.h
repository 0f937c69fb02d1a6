#pragma once

#include <cstdint>
#include <vector>

#include "ir/verdict.h"

namespace cambrian::engine {

/// A register holds a word, or the handle of a map. Each has one type for the whole program, so the
/// upper limbs of one that is unsigned and at most 64 bits wide stay zero. No code is recursive, so
/// every function has registers of its own and there are no frames.
using Register = std::uint32_t;
using Registers = std::vector<Register>;

/// `a`, `b` and `c` are registers, except where noted. `c` is the target of a jump.
enum class Opcode : std::uint8_t {
  move,  ///< a = b

  // a = b op c
  add_narrow,
  subtract_narrow,
  multiply_narrow,
  divide_narrow,
  remainder_narrow,
  add_wide,
  subtract_wide,
  compute,  ///< Any other operator.

  convert_signed,    ///< a = b, if it fits
  convert_unsigned,  ///< a = b, if it fits
  address_of,        ///< a = the address for the seed b and the identity in list c

  jump,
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
  call,  ///< Runs the code at c, which is b instructions long.
  leave,
  fail,  ///< With failure number a.

  map_get,    ///< a = b[c]
  map_has,    ///< a = whether b holds c
  map_size,   ///< a = the size of b
  map_only,   ///< a = whether b is blank apart from the keys in list c
  map_copy,   ///< a = a new map with the entries of b
  map_put,    ///< a[b] = c, in place
  map_erase,  ///< Removes b from a, in place.
  map_enter,  ///< a = the inner map b[c], which is created if need be
  load,       ///< a = slot b
  store,      ///< slot a = b
  open_map,   ///< a = the map in slot b, which is created if need be
  clear_slots,
  balance,  ///< a = the balance of b
  set_balance,
  fund,  ///< Raises the balance of a to b.
  pay,   ///< Moves c from a to b.
  log,   ///< Event number a, with the arguments in list b.

  draw,        ///< Input site number a.
  begin_call,  ///< From sender a, with value b. A revert fails the case.
  begin_try,   ///< The same, but a revert is undone and goes on at c.
  end_call,
  jump_if_reverted_with,  ///< Tests the latest call against failure number a.
  jump_if_logged,         ///< Tests the latest call against log list a.
  reject,
  unmet,
  pass,
  halt,  ///< Never in a program.
};

struct Instruction {
  Opcode opcode{};
  ir::Op op{};                    ///< For `compute`.
  std::uint8_t inner_levels = 0;  ///< How many maps further down `map_copy` and `map_only` go.
  IntType type;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

/// The first registers hold the context, in the order of ir::ContextField.
constexpr Register context_register(ir::ContextField field) { return static_cast<Register>(field); }

/// Revert data whose arguments are in registers. As a pattern, it may leave out all of them.
struct FailureCode {
  bool is_any = false;
  ir::Revert::Kind kind = ir::Revert::Kind::empty;
  std::uint32_t code = 0;
  ir::SignalId error{};
  Registers arguments;
};

struct LogCode {
  ir::SignalId event{};
  Registers arguments;
};

/// Where a case asks for an input.
struct DrawSite {
  std::size_t input = 0;  ///< Its position among the case's inputs.
  Register target = 0;
  bool has_range = false;
  Register low = 0;
  Register high = 0;
  Registers likely_keys;
};

/// What explains a step once a case has run.
struct StepCode {
  std::uint32_t start = 0;
  Registers operands;  ///< Of a call: its sender, value and arguments. Else the observed operands.
};

/// One test, with the code that it reaches. Its steps come first.
struct Program {
  std::vector<Instruction> code;
  std::vector<Word> registers;  ///< Their first values, which are all there is to a constant.
  std::size_t slot_count = 0;
  bool uses_balances = false;
  std::vector<Registers> lists;
  std::vector<FailureCode> failures;
  std::vector<std::vector<LogCode>> log_lists;
  std::vector<DrawSite> draws;
  std::vector<StepCode> steps;
};

Program compile(const ir::Module& ir, const ir::Case& test);

}  // namespace cambrian::engine
