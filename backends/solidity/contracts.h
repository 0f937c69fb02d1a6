#pragma once

#include "solidity/unit.h"

namespace cambrian::solidity {

/// The files of src/. They depend on the entities alone, never on tests.
std::vector<OutputFile> deployed_files(const Program& program);

inline constexpr std::string_view kInstrumentedFactoryPath = "test/support/InstrumentedFactory.sol";
inline constexpr std::string_view kInstrumentedFactory = "InstrumentedFactory";

/// Builds of the entities that track every key and can skip `from` clauses, and a factory for them
/// whose storage begins like that of the real one.
std::vector<OutputFile> instrumented_files(const Program& program,
                                           const Set<ir::EntityId>& entities);

}  // namespace cambrian::solidity
