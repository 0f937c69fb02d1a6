#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cambrian::testing {

/// A small well-typed program. Those of different seeds share no name, so they can share a file.
/// The first number in each of its names is its seed.
struct RandomProgram {
  /// It has one concrete test, which expects what the built-in engine did. It may also have a
  /// fuzzed property or an invariant, which fails in order to show its state.
  std::string source;
  std::string title;  ///< That of the concrete test starts so.
  bool passes = true;
  std::size_t completed_calls = 0;
};

RandomProgram random_program(std::uint64_t seed);

/// `usual` seeds, times CAMBRIAN_SCALE if that is set, from CAMBRIAN_FIRST_SEED or else 1.
std::vector<std::uint64_t> seeds(std::uint64_t usual);

}  // namespace cambrian::testing
