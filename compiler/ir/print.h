#pragma once

#include <string>

#include "ir/module.h"

namespace cambrian::ir {

/// The module as text, for people who work on the compiler and for tests of lowering.
std::string print(const Module& ir);
std::string print(const Module& ir, const Test& test);

}  // namespace cambrian::ir
