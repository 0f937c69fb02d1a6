#include "engine/machine.h"

#include "ir/operations.h"
#include "ir/world.h"

namespace cambrian::engine {
namespace {

/// Where execution goes once the outcome is known.
constexpr Instruction kHalt{.opcode = Opcode::halt};

}  // namespace

// Each handler returns the instruction to run next.

[[gnu::noinline]] const Instruction* Machine::stop(const Instruction* at, Outcome outcome) {
  outcome_ = outcome;
  stopped_at_ = returns_.empty() ? at : returns_.front();
  return &kHalt;
}

const Instruction* Machine::raise(const Instruction* at) {
  call_reverted_ = in_call_;
  expression_failed_ = !in_call_;
  if (!in_call_ || handler_ == nullptr) return stop(at, Outcome::failed);
  in_call_ = false;
  returns_.clear();
  world_.undo();
  return handler_;
}

[[gnu::noinline]] const Instruction* Machine::panic(const Instruction* at, Panic code) {
  revert_.kind = ir::Revert::Kind::panic;
  revert_.code = static_cast<std::uint32_t>(code);
  revert_.error = {};
  revert_.arguments.clear();
  return raise(at);
}

[[gnu::noinline]] const Instruction* Machine::fail(const Instruction* at,
                                                   const FailureCode& failure) {
  const std::span<const Word> arguments = gather(failure.arguments);
  revert_.kind = failure.kind;
  revert_.code = failure.code;
  revert_.error = failure.error;
  revert_.arguments.assign(arguments.begin(), arguments.end());
  return raise(at);
}

const Instruction* Machine::assign(const Instruction* at, const Checked& result) {
  if (result.panic != Panic::none) [[unlikely]] {
    return panic(at, result.panic);
  }
  registers_[at->a] = result.value;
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
  return assign(at, ir::compute(at->op, at->type, registers_[at->b], registers_[at->c]));
}

std::span<const Word> Machine::gather(const Registers& list) {
  gathered_.clear();
  for (const Register index : list) gathered_.push_back(registers_[index]);
  return gathered_;
}

void Machine::begin_call(const Instruction& at, const Instruction* handler) {
  registers_[context_register(ir::ContextField::sender)] = registers_[at.a];
  registers_[context_register(ir::ContextField::value)] = registers_[at.b];
  in_call_ = true;
  call_reverted_ = false;
  handler_ = handler;
  logs_.clear();
  if (handler != nullptr) world_.start_journal();
}

[[gnu::noinline]] bool Machine::reverted_with(const FailureCode& expected) {
  if (!call_reverted_ || expected.is_any) return call_reverted_;
  if (revert_.kind != expected.kind || revert_.error != expected.error) return false;
  const std::span<const Word> arguments = gather(expected.arguments);
  if (expected.kind == ir::Revert::Kind::panic)
    return arguments.empty() || arguments[0] == revert_.code;
  return revert_.code == expected.code &&
         (arguments.empty() || std::ranges::equal(arguments, revert_.arguments));
}

[[gnu::noinline]] void Machine::log(const Instruction& at) {
  logs_.insert(logs_.end(), {at.a, program_.lists[at.b].size()});
  for (const Register argument : program_.lists[at.b]) logs_.push_back(registers_[argument]);
}

[[gnu::noinline]] bool Machine::logged(const std::vector<LogCode>& expected) {
  auto wanted = expected.begin();
  for (std::span<const Word> rest = logs_; !rest.empty() && wanted != expected.end();) {
    const std::span<const Word> arguments = rest.subspan(2, rest[1].low());
    if (rest[0] == index_of(wanted->event) &&
        std::ranges::equal(arguments, gather(wanted->arguments)))
      ++wanted;
    rest = rest.subspan(2 + arguments.size());
  }
  return wanted == expected.end();
}

/// The operations that are rare or slow enough to stay out of the main loop.
[[gnu::noinline]] const Instruction* Machine::run_world(const Instruction* at) {
  Word* const r = registers_.data();
  switch (at->opcode) {
    case Opcode::address_of:
      r[at->a] = ir::instance_address(r[at->b], gather(program_.lists[at->c]));
      break;
    case Opcode::map_has: {
      const Table& table = world_.table(r[at->b].low());
      r[at->a] = table.find(r[at->c]) < table.size() ? 1 : 0;
      break;
    }
    case Opcode::map_size: r[at->a] = world_.table(r[at->b].low()).size(); break;
    case Opcode::map_only:
      r[at->a] =
          world_.is_blank(r[at->b].low(), at->inner_levels, gather(program_.lists[at->c])) ? 1 : 0;
      break;
    case Opcode::map_copy: r[at->a] = world_.copy(r[at->b].low(), at->inner_levels); break;
    case Opcode::map_erase: world_.erase(r[at->a].low(), r[at->b]); break;
    case Opcode::map_enter: r[at->a] = world_.enter(r[at->b].low(), r[at->c]); break;
    case Opcode::balance: r[at->a] = world_.balance(r[at->b]); break;
    case Opcode::set_balance: world_.set_balance(r[at->a], r[at->b]); break;
    case Opcode::fund:
      world_.set_balance(r[at->a], std::max(world_.balance(r[at->a]), r[at->b]));
      break;
    case Opcode::pay: return world_.pay(r[at->a], r[at->b], r[at->c]) ? at + 1 : fail(at, {});
    default: throw std::logic_error("an opcode has no handler");
  }
  return world_.entries_made() > kMostMapEntries ? stop(at, Outcome::exhausted) : at + 1;
}

/// Everything but the handlers marked `noinline` is inlined here. Those would crowd the registers.
[[gnu::flatten]] Outcome Machine::run(InputSource& inputs) {
  world_.reset();
  returns_.clear();
  in_call_ = call_reverted_ = expression_failed_ = false;
  std::int64_t steps_left = kMostSteps;
  Word* const r = registers_.data();
  const Instruction* const code = program_.code.data();
  const Instruction* at = code;
  const auto narrow = [&](Register index) { return DoubleLimb{r[index].low()}; };
  const auto jump_if = [&](bool condition) { at = condition ? code + at->c : at + 1; };
  const auto set = [&](const Word& value) { r[at++->a] = value; };
  const auto divide = [&](const auto& operation) {
    const std::uint64_t divisor = r[at->c].low();
    at = divisor == 0 ? panic(at, Panic::zero_divisor)
                      : assign_narrow(at, operation(r[at->b].low(), divisor));
  };
  while (true) {
    const Instruction& i = *at;
    switch (i.opcode) {
      case Opcode::move: set(r[i.b]); break;
      case Opcode::add_narrow: at = assign_narrow(at, narrow(i.b) + narrow(i.c)); break;
      case Opcode::subtract_narrow: at = assign_narrow(at, narrow(i.b) - narrow(i.c)); break;
      case Opcode::multiply_narrow: at = assign_narrow(at, narrow(i.b) * narrow(i.c)); break;
      case Opcode::divide_narrow: divide(std::divides{}); break;
      case Opcode::remainder_narrow: divide(std::modulus{}); break;
      case Opcode::add_wide: at = assign(at, checked_add(i.type, r[i.b], r[i.c])); break;
      case Opcode::subtract_wide: at = assign(at, checked_subtract(i.type, r[i.b], r[i.c])); break;
      case Opcode::compute: at = compute(at); break;
      case Opcode::convert_signed:
        at = assign(at, checked_convert({.is_signed = true}, i.type, r[i.b]));
        break;
      case Opcode::convert_unsigned: at = assign(at, checked_convert({}, i.type, r[i.b])); break;

      case Opcode::jump: jump_if(true); break;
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
      case Opcode::jump_if_reverted_with: jump_if(reverted_with(program_.failures[i.a])); break;
      case Opcode::jump_if_logged: jump_if(logged(program_.log_lists[i.a])); break;
      case Opcode::call:
        // Only calls repeat code, so charging each for its callee's length bounds the work.
        steps_left -= i.b;
        returns_.push_back(at);
        at = steps_left < 0 ? stop(at, Outcome::exhausted) : code + i.c;
        break;
      case Opcode::leave:
        at = returns_.back() + 1;
        returns_.pop_back();
        break;
      case Opcode::fail: at = fail(at, program_.failures[i.a]); break;

      case Opcode::load: set(world_.load(i.b)); break;
      case Opcode::open_map: set(world_.open(i.b)); break;
      case Opcode::map_get: set(world_.get(r[i.b].low(), r[i.c])); break;
      case Opcode::map_put:
        world_.put(r[i.a].low(), r[i.b], r[i.c]);
        ++at;
        break;
      case Opcode::store:
        world_.store(i.a, r[i.b]);
        ++at;
        break;
      case Opcode::clear_slots:
        world_.clear_slots();
        ++at;
        break;

      case Opcode::log:
        if (!program_.log_lists.empty()) log(i);
        ++at;
        break;
      case Opcode::draw:
        r[program_.draws[i.a].target] = inputs.draw(program_.draws[i.a], *this);
        ++at;
        break;
      case Opcode::begin_call: begin_call(*at++, nullptr); break;
      case Opcode::begin_try: begin_call(*at++, code + i.c); break;
      case Opcode::end_call:
        in_call_ = false;
        world_.stop_journal();
        ++at;
        break;
      case Opcode::reject: at = stop(at, Outcome::rejected); break;
      case Opcode::unmet: at = stop(at, Outcome::failed); break;
      case Opcode::pass: return Outcome::passed;
      case Opcode::halt: return outcome_;
      default: at = run_world(at);
    }
  }
}

std::size_t Machine::last_step() const {
  const auto position = static_cast<std::uint32_t>(stopped_at_ - program_.code.data());
  return static_cast<std::size_t>(
      std::ranges::upper_bound(program_.steps, position, {}, &StepCode::start) -
      program_.steps.begin() - 1);
}

}  // namespace cambrian::engine
