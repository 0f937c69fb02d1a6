#pragma once

#include "cli/compilation.h"
#include "testing/random_scripts.h"

/// The built-in engine answers the questions of a script, so that the others can be held to that.
namespace cambrian::testing::generator {

/// What came of one line.
struct Answer {
  /// A call reverted with this, or an expression failed with it.
  std::optional<Text> failure;
  Text value;   ///< What was asked for, in the language's syntax.
  Text digest;  ///< The `hashOf` of a long value, if that is the same on every engine.
  Texts items;  ///< Logs, effects or the entries of a map.

  bool operator==(const Answer&) const = default;
};

struct Transcript {
  std::vector<Answer> answers;  ///< By line.
  /// The first line that the test cannot get past, whatever it expects.
  std::optional<std::size_t> dead_end;
  Text dead_end_reason;

  bool operator==(const Transcript&) const = default;
};

/// The line as a step that calls without expecting anything, or that fails and shows a value.
Text probe_text(const Line& line);

/// The draft's declarations, and the script as a test of such steps.
Text probe_source(const Draft& draft, const Script& script);

/// Runs what `probe_source` compiles to, and goes on past each step that fails.
Transcript consult(const Draft& draft, const Script& script, cli::Compilation& probe);

}  // namespace cambrian::testing::generator
