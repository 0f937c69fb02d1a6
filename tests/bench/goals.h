#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Each goal is a ratio of two things measured side by side. docs/performance.md gives the method.
namespace cambrian::bench {

inline constexpr int kRounds = 5;

enum class Bound : std::uint8_t { at_least, at_most };

/// Prints one line of the table, and whether the goal is met.
void report(std::string_view what, const std::string& measured, double ratio, Bound bound,
            double goal);

std::string in_milliseconds(double a, double b);
std::string in_megabytes(double a, double b);
std::string in_rates(double a, double b);

// gas.cpp
void token_gas();

// mutants.cpp
void mutation_speed();

// prove.cpp
void proof_speed();

// search.cpp
void engine_speed();
void invariant_speed();
void harness_speed();
void bugs_found();

}  // namespace cambrian::bench
