#pragma once

#include "solidity/storage.h"

namespace cambrian::solidity {

/// Whether no path through it reaches its end or a return.
bool always_fails(const ir::Block& block);

/// The private function that holds the body of a route which is not written in place.
std::string route_function(Unit& unit, ir::RouteId id);

/// The expressions that the written statements read, which leaves out keys that nothing tracks.
ir::Exprs written_roots(const Storage& storage, const ir::Block& block);

/// Writes the statements of a route. `home` is the entity whose events and errors need no prefix.
void write_statements(Body& body, Storage& storage, std::optional<ir::EntityId> home,
                      const ir::Block& block);

}  // namespace cambrian::solidity
