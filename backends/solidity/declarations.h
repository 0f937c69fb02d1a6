#pragma once

#include "solidity/unit.h"

namespace cambrian::solidity {

/// Writes the records, enums, events and errors of an entity, or those of the top level.
void write_declarations(Writer& out, Unit& unit, std::optional<ir::EntityId> owner);

/// Keeps the names of an entity's public declarations from being given to anything else.
void reserve_public_names(Unit& unit, ir::EntityId id);

/// Writes the entity's interface, if it has one.
void write_interface(Writer& out, Unit& unit, ir::EntityId id);

/// Whether Solidity can declare it `constant`. Any other constant is a function.
bool is_plain_constant(const ir::Module& ir, ir::ExprId value);
/// The value of such a constant.
std::string constant_text(Unit& unit, ir::ExprId value);
/// Adds a constant to the file, once, and returns how to read it.
std::string file_constant(Unit& unit, ir::ConstantId id);

/// Copies the comment that stands above a declaration in the source.
void write_comment(Writer& out, const Unit& unit, const ir::Declaration& declaration);

/// How the factory hands an identity to a constructor.
enum class Handover : std::uint8_t {
  separate,  ///< As parameters.
  joined,    ///< As one struct, which encodes just as they do.
  encoded,   ///< As `bytes`, for want of any other way that solc can decode.
};
Handover identity_handover(const ir::Module& ir, ir::EntityId id);

}  // namespace cambrian::solidity
