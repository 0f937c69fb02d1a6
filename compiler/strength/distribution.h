#pragma once

#include "strength/tally.h"

namespace cambrian::strength {

struct InputProbe {
  std::string name;
  ir::TypeId type{};
  std::size_t place = 0;
};

/// Samples the inputs of the cases that pass and of the moves that complete. Of a collection or a
/// text it takes the size, and of a structure each word in it.
std::vector<InputProbe> probe_inputs(ir::Module& ir, ir::Test& test, Tally& tally);

struct Bar {
  std::string label;
  std::size_t count = 0;
};

/// A few bars in ascending order: one for each value, for equal stretches, or for magnitudes.
std::vector<Bar> histogram(const ir::Module& ir, ir::TypeId type, std::vector<Word> values);

}  // namespace cambrian::strength
