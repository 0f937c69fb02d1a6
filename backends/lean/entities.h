#pragma once

#include "lean/model.h"
#include "lean/term.h"

/// Each defines a part of an entity, and returns its name.
namespace cambrian::lean {

/// The structure of its members.
std::string state_type(Model& model, ir::EntityId id);
/// The structure that holds the states of all entities.
std::string instances_type(Model& model);
/// Its `Slot` in that structure.
std::string slot(Model& model, ir::EntityId id);
/// A function to the `Entry` that deploys it. It takes the arguments of a deployment and, if the
/// init route calls out, `Calls`.
std::string creation(Model& model, ir::EntityId id);

/// The address of an instance. Only the first of the `arguments` are its identity.
Term address_of(Model& model, ir::EntityId id, TermList arguments);
/// `creation`, applied.
Term deployment(Model& model, ir::EntityId id, TermList arguments);

}  // namespace cambrian::lean
