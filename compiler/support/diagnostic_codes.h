#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

namespace cambrian {

/// Every code that the compiler can report. The tests demand a golden test and a row in
/// docs/diagnostics.md for each.
inline constexpr auto kDiagnosticCodes = std::to_array<std::string_view>({
    "E01", "E02", "E03", "E04", "E06", "E07", "E10", "E11", "E13", "E14", "E15", "E16", "E19",
    "E20", "E21", "E22", "E25", "E26", "E29", "F2",  "F4",  "F5",  "F6",  "F7",  "F8",  "F9",
    "I1",  "I2",  "I3",  "I4",  "I5",  "I6",  "I8",  "I9",  "I10", "I11", "I12", "I13", "I14",
    "I15", "I16", "I18", "L6",  "T1",  "T2",  "T3",  "T4",  "T5",  "T6",  "T8",  "T9",  "T10",
    "T11", "T12", "T15", "T16", "T17", "T18", "T19", "T20", "T21", "T22", "T23", "T24", "T25",
    "T26", "T27", "T28", "T29", "T30", "T31", "T32", "T33", "T37", "T38", "T50", "T51", "T52",
    "T53", "T54", "T55", "T56", "T57", "T58", "T59", "V1",  "V2",  "V3",  "V4",  "V7",  "V8",
    "V9",  "V10", "V11", "V12", "V13", "V14", "V15", "V16", "V17", "V20", "V21", "V22", "V23",
    "V24", "V25", "V26", "V27", "V28", "V29", "V30", "V31", "V32", "V33", "V34", "V35", "V36",
    "V38", "V39", "V40", "V41", "V42", "V43", "V44", "V45", "V47", "V48", "V49", "V50", "V51",
    "V52", "V53", "V54", "V55", "V56", "V57", "V58", "V59", "V60", "V62", "V63", "V64", "V65",
    "V66", "V67", "V68", "V69", "V70", "V71", "V72", "V73", "V75", "V76", "V77", "V78", "V79",
    "V80", "V81", "V82", "V83", "V84", "V85", "V86", "V87", "W1",  "W2",  "W3",  "W4",  "W5",
    "W6",  "W7",  "W8",  "W9",  "W10", "W12", "W13", "W14", "W15", "W20", "W21", "W22", "W23",
    "W24", "W25", "W26", "W27", "W28", "W29", "W30", "W31",
});

/// A code from the table. Any other text fails to compile.
struct Code {
  consteval Code(const char* code) : text(code) {
    if (std::ranges::find(kDiagnosticCodes, text) == kDiagnosticCodes.end()) {
      throw std::invalid_argument("add the code to kDiagnosticCodes");
    }
  }

  std::string_view text;
};

}  // namespace cambrian
