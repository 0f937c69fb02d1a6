#pragma once

#include "solidity/unit.h"

namespace cambrian::solidity {

/// Where a build of an entity lives, and what its contract is called.
struct ContractName {
  std::string path;
  std::string name;
};
ContractName contract_name(const Program& program, ir::EntityId id, Build build);

OutputFile entity_file(const Program& program, ir::EntityId id, Build build);

}  // namespace cambrian::solidity
