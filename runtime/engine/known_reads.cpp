#include "engine/known_reads.h"

namespace cambrian::engine {

std::optional<Register> KnownReads::find(Opcode opcode, std::uint32_t b, std::uint32_t c) const {
  for (const Read& read : reads_) {
    if (read.opcode == opcode && read.b == b && read.c == c) return read.held;
  }
  return std::nullopt;
}

void KnownReads::add(const Read& read) {
  constexpr std::size_t kMostReads = 24;
  // The context may change while a local still needs the value.
  if (read.held <= kRoutineFrame.depth) return;
  if (reads_.size() == kMostReads) reads_.erase(reads_.begin());
  reads_.push_back(read);
}

void KnownReads::follow(const Instruction& instruction) {
  const auto [opcode, op, type, a, b, c, d] = instruction;
  switch (opcode) {
    case Opcode::load:
    case Opcode::map_get: add({opcode, b, c, a}); break;
    case Opcode::map_put: add({Opcode::map_get, a, c, d}); break;
    case Opcode::store:
      // Another register may hold the same base.
      std::erase_if(reads_,
                    [slot = c](const Read& r) { return r.opcode == Opcode::load && r.c == slot; });
      add({Opcode::load, b, c, a});
      break;
    // Only these write a register that has been read before.
    case Opcode::move:
    case Opcode::increment:
      std::erase_if(reads_, [written = a](const Read& r) {
        return r.held == written || r.b == written ||
               (r.opcode == Opcode::map_get && r.c == written);
      });
      break;
    case Opcode::call: reads_.clear(); break;
    case Opcode::jump:
    case Opcode::leave:
    case Opcode::fail:
    case Opcode::end_move:
    case Opcode::reject:
    case Opcode::unmet:
      *this = {};
      is_reachable_ = false;
      break;
    default: break;
  }
}

void KnownReads::meet(const KnownReads& other) {
  if (!other.is_reachable_) return;
  if (!is_reachable_) {
    *this = other;
    return;
  }
  std::erase_if(reads_, [&](const Read& read) { return !contains(other.reads_, read); });
}

}  // namespace cambrian::engine
