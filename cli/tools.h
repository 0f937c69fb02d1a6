#pragma once

#include <map>
#include <string>
#include <utility>

#include "support/files.h"

namespace cambrian::cli {

/// The job has no tool to run, or nothing to run it on. `report` goes on without that part.
class NothingToUse : public JobError {
 public:
  using JobError::JobError;
};

/// Another program that a command needs.
struct Tool {
  const char* program;
  const char* product;
  std::pair<unsigned, unsigned> oldest;  ///< The major and minor version that the tests run.
  const char* ways_to_get;
};

inline constexpr Tool kForge{
    .program = "forge",
    .product = "Foundry",
    .oldest = {1, 7},
    .ways_to_get = "`foundryup` or `npm install --global @foundry-rs/forge`"};
inline constexpr Tool kLean{.program = "lean",
                            .product = "Lean",
                            .oldest = {4, 33},
                            .ways_to_get = "`elan` or `conda install -c conda-forge lean4`"};

/// What `--version` prints. If the tool is missing or too old, throws a NothingToUse that says how
/// to get it.
std::string demand_version(const Tool& tool,
                           const std::map<std::string, std::string>& environment = {});

}  // namespace cambrian::cli
