#pragma once

#include "foundry/project.h"
#include "solidity/unit.h"

namespace cambrian::foundry {

inline constexpr std::string_view kDrawPath = "test/support/Draw.sol";
inline constexpr std::string_view kHarnessPath = "test/support/Harness.sol";
inline constexpr std::string_view kReportPath = "test/support/Report.sol";
inline constexpr std::string_view kVmPath = "test/support/Vm.sol";

struct HarnessTest {
  const ir::Test* test;
  TestName* name;  ///< Receives the name that the test is given.
  bool is_instrumented = false;
};

/// The test contract of one entity.
OutputFile harness_file(const solidity::Program& program, ir::EntityId subject,
                        const std::vector<HarnessTest>& tests, const Settings& settings);

}  // namespace cambrian::foundry
