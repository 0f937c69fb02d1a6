#include "engine/machine.h"

#include "ir/operations.h"

namespace cambrian::engine {
namespace {

/// Where execution goes once the outcome is known.
constexpr Instruction kHalt{.opcode = Opcode::halt};

}  // namespace

Machine::Machine(const Program& program)
    : program_(program),
      ir_(*program.ir),
      registers_(program.registers),
      heap_(ir_),
      world_(heap_.collections),
      no_edges_(program.edge_count()),
      watched_(no_edges_.data()) {
  for (const std::string& text : program.texts) heap_.intern(text);
  if (run(program.constants, nullptr) != Outcome::passed) {
    throw std::logic_error("the constants could not be built");
  }
  heap_.freeze();
  constant_predictions_ = predictions_.size();
  keeps_predictions_ = false;
}

Outcome Machine::start(InputSource& inputs) {
  heap_.reset();
  world_.reset();
  for (const Register variable : program_.variables) {
    registers_[variable] = program_.registers[variable];
  }
  if (keeps_predictions_) predictions_.resize(constant_predictions_);
  return run(program_.set_up, &inputs);
}

void Machine::save(Snapshot& snapshot) const {
  snapshot.world = world_.state();
  snapshot.variables.clear();
  for (const Register variable : program_.variables) {
    snapshot.variables.push_back(registers_[variable]);
  }
}

void Machine::restore(const Snapshot& snapshot) {
  world_.restore(snapshot.world);
  for (std::size_t i = 0; i < snapshot.variables.size(); ++i) {
    registers_[program_.variables[i]] = snapshot.variables[i];
  }
}

[[gnu::noinline]] const Instruction* Machine::stop(const Instruction* at, Outcome outcome) {
  outcome_ = outcome;
  stopped_at_ = returns_.empty() ? at : returns_.front().call;
  returns_.clear();
  saved_.clear();
  in_call_ = false;
  open_transfers_ = 0;
  return &kHalt;
}

const Instruction* Machine::raise(const Instruction* at) {
  if (open_transfers_ > 0) revert_ = {.kind = ir::Failure::Kind::transfer_failed};
  call_reverted_ = in_call_;
  expression_failed_ = !in_call_;
  if (!in_call_ || handler_ == nullptr) return stop(at, Outcome::failed);
  in_call_ = false;
  open_transfers_ = 0;
  returns_.clear();
  saved_.clear();
  world_.undo();
  if ((call_flags_ & keeps_logs) != 0) logs_.clear();
  if ((call_flags_ & keeps_effects) != 0) effects_.clear();
  call_flags_ = 0;
  return handler_;
}

[[gnu::noinline]] const Instruction* Machine::panic(const Instruction* at, Panic code) {
  if (at->is_fork() && watched_[at->d + 1] != 0) watcher_->on_edge(*at, at->d + 1);
  revert_.kind = ir::Failure::Kind::panic;
  revert_.code = static_cast<std::uint32_t>(code);
  revert_.signal = {};
  revert_.arguments.clear();
  return raise(at);
}

[[gnu::noinline]] const Instruction* Machine::fail(const Instruction* at,
                                                   const FailureCode& failure) {
  if (failure.kind == ir::Failure::Kind::panic) {
    return panic(at, static_cast<Panic>(registers_[failure.arguments[0]].low()));
  }
  revert_.kind = failure.kind;
  revert_.code = failure.code;
  revert_.signal = failure.error;
  revert_.arguments.clear();
  for (const Register argument : failure.arguments) {
    revert_.arguments.push_back(registers_[argument]);
  }
  return raise(at);
}

const Instruction* Machine::assign(const Instruction* at, const Checked& result) {
  if (result.panic != Panic::none) [[unlikely]] {
    return panic(at, result.panic);
  }
  copy_limbs(registers_[at->a], result.value);
  return at + 1;
}

/// A difference below zero has wrapped, and so is too large as well.
const Instruction* Machine::assign_narrow(const Instruction* at, DoubleLimb result) {
  if (result > at->type.max().low()) [[unlikely]] {
    return panic(at, Panic::overflow);
  }
  registers_[at->a] = static_cast<std::uint64_t>(result);
  return at + 1;
}

[[gnu::noinline]] const Instruction* Machine::compute(const Instruction* at) {
  const bool may_wrap = at->op >= ir::Op::wrapping_add && at->op <= ir::Op::wrapping_multiply;
  if (may_wrap && watched_[at->d + 1] != 0) {
    const auto checked = static_cast<ir::Op>(index_of(at->op) - index_of(ir::Op::wrapping_add));
    const Checked exact = ir::compute(checked, at->type, registers_[at->b], registers_[at->c]);
    const Edge edge = at->d + (exact.panic == Panic::none ? 0 : 1);
    if (watched_[edge] != 0) watcher_->on_edge(*at, edge);
  }
  return assign(at, ir::compute(at->op, at->type, registers_[at->b], registers_[at->c]));
}

std::span<const Word> Machine::gather(std::span<const Register> list) {
  gathered_.clear();
  for (const Register index : list) gathered_.push_back(registers_[index]);
  return gathered_;
}

[[gnu::noinline]] Handle Machine::construct(const Registers& list) {
  const Handle row = heap_.new_row(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) heap_.fill(row, i, registers_[list[i]]);
  return row;
}

[[gnu::noinline]] const Instruction* Machine::create(const Instruction* at) {
  const Word& address = registers_[at->b];
  if (world_.find(address) != nullptr) return fail(at, {});
  registers_[at->a] =
      world_.create(address, static_cast<ir::EntityId>(at->c), program_.slot_counts[at->c]);
  return at + 1;
}

void Machine::begin_call(unsigned flags, const Instruction* handler) {
  in_call_ = true;
  call_flags_ = flags;
  calls_ += flags & calls_route;
  handler_ = handler;
  if (flags > calls_route) [[unlikely]] {
    if ((flags & keeps_logs) != 0) logs_.clear();
    if ((flags & keeps_effects) != 0) effects_.clear();
  }
  if (handler == nullptr) return;
  call_reverted_ = false;
  world_.start_journal();
}

const Instruction* Machine::end_move(const Instruction* at) {
  outcome_ = static_cast<Outcome>(at->a);
  move_ended_at_ = at;
  return at->b != 0 ? program_.code.data() + at->c : &kHalt;
}

/// Everything but the handlers marked `noinline` is inlined here. Those would crowd the registers.
template <bool kIsObserved>
[[gnu::flatten, gnu::noinline]] Outcome Machine::interpret(const Instruction* at,
                                                           InputSource* inputs) {
  Word* const r = registers_.data();
  const Instruction* const code = program_.code.data();
  const std::uint8_t* const watched = watched_;
  Collections& collections = heap_.collections;
  const auto narrow = [&](Register index) { return DoubleLimb{r[index].low()}; };
  const auto set = [&](const Word& value) { copy_limbs(r[at++->a], value); };
  const auto take = [&](Edge edge, const Instruction* next) {
    if (watched[edge] != 0) [[unlikely]] {
      watcher_->on_edge(*at, edge);
    }
    at = next;
  };
  const auto jump_if = [&](bool holds) {
    holds ? take(at->d + 1, code + at->c) : take(at->d, at + 1);
  };
  const auto divide = [&](const auto& operation) {
    const std::uint64_t divisor = r[at->c].low();
    at = divisor == 0 ? panic(at, Panic::zero_divisor)
                      : assign_narrow(at, operation(r[at->b].low(), divisor));
  };
  const auto unless_wrapped = [&](bool wraps) { at = wraps ? panic(at, Panic::overflow) : at + 1; };
  const auto entry = [&]() -> const Table::Entry& {
    return collections[r[at->b].low()].entries()[r[at->c].low()];
  };
  while (true) {
    const Instruction& i = *at;
    if constexpr (kIsObserved) observer_->before(i);
    switch (i.opcode) {
      case Opcode::move: set(r[i.b]); break;
      case Opcode::increment: set(r[i.a] + 1); break;
      case Opcode::add_narrow: at = assign_narrow(at, narrow(i.b) + narrow(i.c)); break;
      case Opcode::subtract_narrow: at = assign_narrow(at, narrow(i.b) - narrow(i.c)); break;
      case Opcode::multiply_narrow: at = assign_narrow(at, narrow(i.b) * narrow(i.c)); break;
      case Opcode::divide_narrow: divide(std::divides{}); break;
      case Opcode::remainder_narrow: divide(std::modulus{}); break;
      case Opcode::add_wide: unless_wrapped(add_limbs(r[i.a], r[i.b], r[i.c])); break;
      case Opcode::subtract_wide: unless_wrapped(subtract_limbs(r[i.a], r[i.b], r[i.c])); break;
      case Opcode::compute: at = compute(at); break;
      case Opcode::convert_signed:
        at = assign(at, checked_convert({.is_signed = true}, i.type, r[i.b]));
        break;
      case Opcode::convert_unsigned: at = assign(at, checked_convert({}, i.type, r[i.b])); break;

      case Opcode::jump: at = code + i.c; break;
      case Opcode::jump_if_true: jump_if(r[i.a].low() != 0); break;
      case Opcode::jump_if_false: jump_if(r[i.a].low() == 0); break;
      case Opcode::jump_if_equal_narrow: jump_if(r[i.a].low() == r[i.b].low()); break;
      case Opcode::jump_if_unequal_narrow: jump_if(r[i.a].low() != r[i.b].low()); break;
      case Opcode::jump_if_less_narrow: jump_if(r[i.a].low() < r[i.b].low()); break;
      case Opcode::jump_if_at_least_narrow: jump_if(r[i.a].low() >= r[i.b].low()); break;
      case Opcode::jump_if_equal: jump_if(r[i.a] == r[i.b]); break;
      case Opcode::jump_if_unequal: jump_if(r[i.a] != r[i.b]); break;
      case Opcode::jump_if_less: jump_if(i.type.less(r[i.a], r[i.b])); break;
      case Opcode::jump_if_at_least: jump_if(!i.type.less(r[i.a], r[i.b])); break;
      case Opcode::round:
        at = r[i.a].low() < ir::kMostRounds && heap_.spend(i.b) ? at + 1
                                                                : stop(at, Outcome::exhausted);
        break;
      case Opcode::call: at = enter(at); break;
      case Opcode::leave: at = leave(at); break;
      case Opcode::fail: at = fail(at, program_.failures[i.a]); break;

      case Opcode::load: set(world_.load(r[i.b].low() + i.c)); break;
      case Opcode::store: world_.store(r[i.b].low() + i.c, r[at++->a]); break;
      case Opcode::construct: set(construct(program_.lists[i.b])); break;
      case Opcode::cell: set(heap_.cell(r[i.b].low(), i.c)); break;
      case Opcode::size: set(collections[r[i.b].low()].size()); break;
      case Opcode::item_at: set(entry().value); break;
      case Opcode::key_at: set(entry().key); break;
      case Opcode::map_get: set(collections.get(r[i.b].low(), r[i.c])); break;
      case Opcode::map_has:
        set(static_cast<unsigned>(collections[r[i.b].low()].find(r[i.c]) != nullptr));
        break;
      case Opcode::map_put: set(collections.put(r[i.b].low(), r[i.c], r[i.d])); break;
      case Opcode::push: set(collections.push(r[i.b].low(), r[i.c])); break;

      case Opcode::draw: set(inputs->draw(program_.draws[i.b])); break;
      case Opcode::create: at = create(at); break;
      case Opcode::give_code: world_.find(r[at++->a])->has_code = true; break;
      case Opcode::begin_call: begin_call(at++->a, nullptr); break;
      case Opcode::begin_try: begin_call(at++->a, code + i.c); break;
      case Opcode::end_call:
        in_call_ = false;
        call_flags_ = 0;
        world_.stop_journal();
        ++at;
        break;
      case Opcode::end_move: at = end_move(at); break;
      case Opcode::reject: at = stop(at, Outcome::rejected); break;
      case Opcode::unmet: at = stop(at, Outcome::failed); break;
      case Opcode::pass:
      case Opcode::halt: return outcome_;
      default: at = run_rare(at);
    }
  }
}

Outcome Machine::run(const Segment& segment, InputSource* inputs) {
  call_reverted_ = expression_failed_ = false;
  outcome_ = Outcome::passed;
  move_ended_at_ = nullptr;
  heap_.renew_budget();
  const Instruction* const first = program_.code.data() + segment.start;
  const Outcome outcome =
      observer_ == nullptr ? interpret<false>(first, inputs) : interpret<true>(first, inputs);
  work_ += segment.length + heap_.steps_spent();
  return outcome;
}

std::size_t Machine::step_at(const Instruction* at) const {
  const auto position = static_cast<std::uint32_t>(at - program_.code.data());
  return static_cast<std::size_t>(
      std::ranges::upper_bound(program_.steps, position, {}, &StepCode::start) -
      program_.steps.begin() - 1);
}

std::optional<std::size_t> Machine::end_of_move() const {
  return move_ended_at_ == nullptr ? std::nullopt : std::optional{step_at(move_ended_at_)};
}

}  // namespace cambrian::engine
