#pragma once

#include <functional>

#include "strength/written.h"

namespace cambrian::strength {

/// One small defect. It is planted in the core, and shown as an edit of the source.
struct Mutant {
  std::optional<Routine> routine;  ///< Empty in the default of a member.
  Span span;
  std::string replacement;
  std::string change;  ///< In words.
  /// Changes a copy of the program that the mutant was found in.
  std::function<void(checked::Program&)> plant;
};

/// In the order of the source.
std::vector<Mutant> mutants_of(const checked::Program& program, const Sources& sources);

/// The whole lines that a mutant touches, before and after.
struct Diff {
  std::string before;
  std::string after;
};
Diff diff_of(const Mutant& mutant, const Sources& sources);

}  // namespace cambrian::strength
