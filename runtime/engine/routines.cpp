#include "engine/machine.h"

/// Entering and leaving functions and routes.
namespace cambrian::engine {
namespace {

constexpr auto kFrameRegisters = kRoutineFrame.all();

}  // namespace

const Instruction* Machine::enter(const Instruction* at) {
  const CallSite& site = program_.calls[at->b];
  const Routine& routine = program_.routines[site.routine];
  // Only calls and loops repeat code, so charging for each bounds the work.
  if (!heap_.spend(routine.length)) return stop(at, Outcome::exhausted);
  const bool is_running =
      routine.is_reentrant && std::ranges::any_of(returns_, [&](const Return& caller) {
        return program_.calls[caller.call->b].routine == site.routine;
      });
  returns_.push_back({.call = at, .saved_routine = is_running});
  const auto parameters = registers_.begin() + routine.first;
  // Each list is read before any is written, since they may overlap.
  const std::size_t frame = saved_.size();
  if (site.frame) {
    for (const Register index : site.frame->all())
      copy_limbs(saved_.emplace_back(), registers_[index]);
  }
  if (is_running) {
    saved_.insert(saved_.end(), parameters, registers_.begin() + routine.end);
    std::ranges::copy(gather(site.arguments), parameters);
  } else {
    for (std::size_t i = 0; i < site.arguments.size(); ++i) {
      copy_limbs(registers_[routine.first + i], registers_[site.arguments[i]]);
    }
  }
  for (std::size_t i = 0; site.frame && i < kFrameRegisters.size(); ++i) {
    std::swap(registers_[kFrameRegisters[i]], saved_[frame + i]);
  }
  return program_.code.data() + routine.start;
}

const Instruction* Machine::leave(const Instruction* at) {
  const auto [call, saved_routine] = returns_.back();
  returns_.pop_back();
  const CallSite& site = program_.calls[call->b];
  Word result;
  copy_limbs(result, registers_[at->a]);
  const auto take_back = [&](Register index) {
    registers_[index] = saved_.back();
    saved_.pop_back();
  };
  const Routine& routine = program_.routines[site.routine];
  for (Register index = routine.end; saved_routine && index-- > routine.first;) take_back(index);
  for (std::size_t i = kFrameRegisters.size(); site.frame && i-- > 0;)
    take_back(kFrameRegisters[i]);
  copy_limbs(registers_[call->a], result);
  return call + 1;
}

}  // namespace cambrian::engine
