#pragma once

#include "ir/module.h"

namespace cambrian::ir {

/// A call written out: the body, in which every local is a new one, under `let`s for its
/// parameters.
ExprId instantiate(Module& ir, const std::vector<LocalId>& parameters, const Exprs& arguments,
                   ExprId body);

}  // namespace cambrian::ir
