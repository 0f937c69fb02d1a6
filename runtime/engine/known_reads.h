#pragma once

#include <optional>
#include <vector>

#include "engine/bytecode.h"

namespace cambrian::engine {

/// The members and map entries whose values are in registers at one point of the code, however it
/// is reached, so that the compiler need not read them again.
class KnownReads {
 public:
  /// The register that already holds what a `load` or a `map_get` would give.
  [[nodiscard]] std::optional<Register> find(Opcode opcode, std::uint32_t b, std::uint32_t c) const;
  /// Moves past an instruction.
  void follow(const Instruction& instruction);
  /// Keeps what is also known on another way to this point.
  void meet(const KnownReads& other);
  void forget() { *this = {}; }

 private:
  struct Read {
    Opcode opcode{};
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    Register held = 0;

    bool operator==(const Read&) const = default;
  };

  void add(const Read& read);

  std::vector<Read> reads_;
  bool is_reachable_ = true;
};

}  // namespace cambrian::engine
