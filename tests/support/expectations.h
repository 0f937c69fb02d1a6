#pragma once

#include "testing/oracle.h"

namespace cambrian::testing::generator {

struct WrittenTest {
  Text text;
  bool passes = true;
  std::size_t completed_calls = 0;
};

/// The script as a test that expects what the transcript says, with fewer of the calls that revert.
/// It may end in a step that fails, which shows what no expectation can spell.
WrittenTest with_expectations(Dice& dice, const Script& script, const Transcript& transcript);

}  // namespace cambrian::testing::generator
