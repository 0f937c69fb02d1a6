#pragma once

#include "lean/model.h"
#include "lean/term.h"

/// Terms that say how runtime/lean/Abi.lean lays out each type.
namespace cambrian::lean {

/// An `Abi.Codec`.
Term codec(Model& model, ir::TypeId id);
/// The `Abi.Fields` of values side by side, and those of what a route replies.
Term abi_fields(Model& model, const std::vector<ir::TypeId>& types);
Term reply_fields(Model& model, ir::RouteId id);

Term encoded(Model& model, const std::vector<ir::TypeId>& types, const TermList& values);
/// One value as `abi.encodePacked` has it. Its term must have a type, as must that of the next.
Term packed(Model& model, ir::TypeId id, const Term& value);
/// A value in a log or in revert data.
Term datum(Model& model, ir::TypeId id, const Term& value);
/// The selector of a route, and then the arguments.
Term call_data(Model& model, ir::RouteId id, const TermList& arguments);

}  // namespace cambrian::lean
