#pragma once

#include "support/diagnostics.h"

namespace cambrian::project {

/// A warning that is silenced: within one declaration, or else everywhere.
struct Allowance {
  std::string code;
  std::optional<Span> within;
};

/// Adds those of the comments `// cambrian: allow W1, W2`. Each holds for the next line with code,
/// and for the lines that continue it: those indented further, or that start with a bracket.
void read_allowances(const Sources& sources, FileId id, std::vector<Allowance>& out,
                     Diagnostics& diagnostics);

/// Errors are never silenced.
bool is_allowed(const std::vector<Allowance>& allowances, const Diagnostic& found);

}  // namespace cambrian::project
