#pragma once

#include <string>
#include <vector>

#include "ir/module.h"
#include "support/files.h"
#include "support/settings.h"

namespace cambrian::foundry {

/// Where forge reports a test.
struct TestName {
  std::string suite;  ///< `test/Jar.t.sol:JarTest`
  std::string function;
};

struct Project {
  std::vector<OutputFile> files;
  std::vector<TestName> tests;  ///< In the order of the module's.
};

/// Who runs the project.
enum class Audience : std::uint8_t {
  user,
  /// `cambrian test`, which reads `forge test --json -vv`. No `@solidity_import` is followed, and
  /// an invariant is one campaign that counts its moves.
  cambrian,
};

/// A Foundry project that needs no library and no network.
Project generate(const ir::Module& ir, const Sources& sources, const Settings& settings,
                 Audience audience = Audience::user);

}  // namespace cambrian::foundry
