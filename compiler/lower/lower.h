#pragma once

#include "check/program.h"

namespace cambrian::lower {

enum class Storing : std::uint8_t {
  in_place,
  /// Every transform builds a whole new value and stores that. It is slow, but so plain that tests
  /// can hold the other way against it.
  by_value,
};

/// Completes the core of a program that checked without errors, and verifies it.
ir::Module lower(checked::Program program, Storing storing = Storing::in_place);

}  // namespace cambrian::lower
