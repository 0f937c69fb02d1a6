#pragma once

#include <atomic>
#include <functional>

#include "cli/lean_tool.h"
#include "lean/attempts.h"

namespace cambrian::cli {

/// What came of one attempt.
struct Audit {
  /// Lean accepted a theorem of exactly the statement, with no axiom but the standard three.
  bool counts = false;
  std::vector<std::string> axioms;
  std::string complaint;  ///< If it does not count.
  bool has_crashed = false;
  double seconds = 0;

  /// Whether the kernel ran the case, and got the other answer.
  [[nodiscard]] bool is_contradicted() const;
};

/// Has Lean check proofs in a scratch folder. Several threads may use it at once.
class Checker {
 public:
  /// Compiles the statements. Each attempt gets `seconds`, and none is begun after `stop` is set.
  Checker(const LeanTool& tool, const lean::Development& development, std::filesystem::path folder,
          double seconds, const std::atomic<bool>& stop);

  /// One process takes the attempts in turn. If one hangs or crashes it, another takes the rest.
  void check(std::span<const lean::Attempt> attempts,
             const std::function<void(const lean::Attempt&, const Audit&)>& done) const;
  [[nodiscard]] Audit check_hand_proof(std::size_t theorem,
                                       const std::filesystem::path& file) const;

 private:
  /// Calls `done` for each audit in the file. Returns what came after the last.
  Audit run(const std::vector<std::string>& arguments, std::string_view shown_file,
            const std::function<void(const Audit&)>& done) const;

  const LeanTool& tool_;
  const lean::Development& development_;
  std::filesystem::path folder_;
  double seconds_;
  const std::atomic<bool>& stop_;
};

}  // namespace cambrian::cli
