#pragma once

#include "search/choice.h"
#include "search/dice.h"
#include "search/tape.h"

namespace cambrian::search {

/// What a mutation may draw on.
struct Material {
  const Choice& other;  ///< Another case of the same test.
  const Tape& tape;     ///< Of a recent run, for the words that it saw.
  std::size_t max_size = 0;
};

/// Makes one small change to a case or a move. It may leave choices open.
void mutate(Choice& root, const Material& material, Dice& dice);

}  // namespace cambrian::search
