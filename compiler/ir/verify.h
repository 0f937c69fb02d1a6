#pragma once

#include "ir/module.h"

namespace cambrian::ir {

/// Whether `==` applies: it holds no map, even inside a value of its own type.
bool is_comparable(const Module& ir, TypeId type);

/// Throws std::logic_error if the module breaks a promise that the consumers rely on. That is a
/// fault in the compiler, and stopping is better than a wrong verdict.
void verify(const Module& ir);

}  // namespace cambrian::ir
