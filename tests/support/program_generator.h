#pragma once

#include <cstdint>
#include <string>

/// Seeded generators of well-typed programs.
namespace cambrian::testing {

/// An entity with random routes, and concrete tests that each end by showing a result, a revert or
/// a member in a failure. Engines that agree give every test the same reason, word for word.
std::string random_program(std::uint64_t seed);

/// An entity whose transforms are random map expressions, and a property for each route. It says
/// that the stores which lowering makes leave what evaluating the expressions as values gives.
std::string random_map_program(std::uint64_t seed);

/// How many programs to generate: `usual` times CAMBRIAN_SCALE, if that is set.
std::uint64_t scaled(std::uint64_t usual);

}  // namespace cambrian::testing
