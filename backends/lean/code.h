#pragma once

#include "lean/model.h"

/// Each defines a piece of named code, and returns its name.
namespace cambrian::lean {

std::string constant(Model& model, ir::ConstantId id);
/// A macro takes the state and a `Ctx` after its parameters.
std::string function(Model& model, ir::FunctionId id);
/// After its parameters a route takes the state and a `Ctx` or, if it calls out, `Calls` and a
/// `Frame`. This is in routes.cpp.
std::string route(Model& model, ir::RouteId id);

/// Defines all that the program declares, in its order.
void define_program(Model& model);

}  // namespace cambrian::lean
