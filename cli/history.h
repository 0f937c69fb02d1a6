#pragma once

#include "cli/report.h"

/// What a counterexample did, in words.
namespace cambrian::cli {

/// The name of the input that is the sender of a move.
inline constexpr std::string_view kSenderInput = "msg::sender";

/// Its calls or, for an invariant, its moves: one on each line.
std::vector<std::string> history_lines(const ir::Module& ir, const TestResult& result);

/// Who made a move. Empty if it drew no sender and called no route.
std::optional<std::string> sender_of(const ir::Module& ir, const TestResult& result,
                                     std::size_t move);

/// The logs of the call, if they are what failed the case.
std::vector<std::string> log_lines(const ir::Module& ir, const TestResult& result);

/// Advice for a property that may have failed only because of how it is written, or nothing.
std::string hint_for(const TestResult& result);

}  // namespace cambrian::cli
