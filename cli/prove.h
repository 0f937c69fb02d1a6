#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/test_result.h"

namespace cambrian::cli {

enum class Standing : std::uint8_t { proved, refuted, vacuous, open, error };
std::string_view to_string(Standing standing);

/// What `cambrian prove` found out about one theorem.
struct Proof {
  std::size_t theorem = 0;  ///< Its position in the module.
  std::string name;         ///< In Lean.
  Standing standing = Standing::open;
  std::vector<std::string> axioms;
  std::vector<std::string> assumes;
  std::string reason;  ///< Why it is open or an error, or why no instance noticed that it is false.
  std::string goal;    ///< What was left to prove.
  std::string hand_proof;  ///< The file, if there is one.
  double seconds = 0;
  bool is_remembered = false;  ///< Nothing that it depends on has changed since an earlier run.

  /// The theorem as a test over the whole types of its inputs, and the engine's search of it.
  TestResult search;
  std::vector<std::string> idle_actions;  ///< Those of which the engine saw no move complete.
};

}  // namespace cambrian::cli
