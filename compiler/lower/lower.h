#pragma once

#include "check/program.h"

namespace cambrian::lower {

/// Completes the core of a program that checked without errors, and verifies it.
ir::Module lower(checked::Program program);

}  // namespace cambrian::lower
