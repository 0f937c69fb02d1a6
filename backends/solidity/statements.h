#pragma once

#include "solidity/storage.h"

namespace cambrian::solidity {

/// The message of the `Error(string)` that `throw N` or a failed `from` reverts with.
std::string failure_message(const ir::Failure& failure);

/// Writes the statements of a route. `home` is the entity whose events and errors need no prefix.
void write_statements(Body& body, Storage& storage, std::optional<ir::EntityId> home,
                      const ir::Block& block);

}  // namespace cambrian::solidity
