#pragma once

#include <optional>

#include "ir/value.h"

namespace cambrian::ir {

/// With neither a value nor a panic, the expression is not known at compile time.
struct Evaluation {
  std::optional<Value> value;
  Panic panic = Panic::none;
};

using Bindings = Map<LocalId, Value>;

/// Evaluates an expression at compile time.
Evaluation evaluate(const Module& ir, ExprId id, const Bindings& known = {});

}  // namespace cambrian::ir
