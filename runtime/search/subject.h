#pragma once

#include "engine/bytecode.h"
#include "search/shape.h"

namespace cambrian::search {

/// One test, with all that is worked out once and that threads share.
struct Subject {
  Subject(const ir::Module& module, const ir::Test& tested);

  const ir::Module& ir;
  const ir::Test& test;
  std::vector<const ir::Step*> steps;
  engine::Program program;
  Shapes shapes;
  /// Words that are worth trying because the code under test holds them.
  std::vector<Word> numbers;
  std::vector<Word> addresses;
};

}  // namespace cambrian::search
