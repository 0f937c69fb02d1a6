#pragma once

#include "solidity/storage.h"

namespace cambrian::solidity {

/// Where a build of an entity lives, and what its contract is called.
struct ContractName {
  std::string path;
  std::string name;
};
ContractName contract_name(const Program& program, ir::EntityId id, Build build);

OutputFile entity_file(const Program& program, ir::EntityId id, Build build);

void write_enum(Writer& out, Unit& unit, const ir::Enum& declared);
void write_signal(Writer& out, Unit& unit, const ir::Signal& declared);

}  // namespace cambrian::solidity
