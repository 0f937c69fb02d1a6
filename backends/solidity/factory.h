#pragma once

#include "solidity/unit.h"

namespace cambrian::solidity {

/// The program's factory or, if some entities are instrumented, the one that deploys those builds.
OutputFile factory_file(const Program& program, const Set<ir::EntityId>& instrumented);

}  // namespace cambrian::solidity
