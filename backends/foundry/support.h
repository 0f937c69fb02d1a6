#pragma once

#include <string_view>
#include <vector>

#include "support/files.h"

/// The files of runtime/solidity, which the harnesses import.
namespace cambrian::foundry {

inline constexpr std::string_view kCampaignPath = "test/support/Campaign.sol";
inline constexpr std::string_view kDrawPath = "test/support/Draw.sol";
inline constexpr std::string_view kEffectsPath = "test/support/Effects.sol";
inline constexpr std::string_view kHarnessPath = "test/support/Harness.sol";
inline constexpr std::string_view kReportPath = "test/support/Report.sol";
inline constexpr std::string_view kVmPath = "test/support/Vm.sol";

/// What a test contract inherits from `Harness` and `Campaign`.
inline constexpr std::string_view kInherited =
    "log factory explaining revertsMayBurnGas setUp reported runAndReport "
    "runApart hasRunOut enter noteInput beginMove logInput endMove setBalance transact "
    "transactForReply replyOf call currentChainId swapCode describeOutcome expectAnyRevert "
    "expectRevert expectRevertNamed takeLogs expectLogs digest describe FuzzSelector started "
    "actions "
    "targetContracts targetSelectors targetSenders move beginTrace endSetUp resume tallyName "
    "afterInvariant";

/// Those that the other files of a project import, directly or not.
std::vector<OutputFile> support_files(const std::vector<OutputFile>& project);

}  // namespace cambrian::foundry
