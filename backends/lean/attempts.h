#pragma once

#include <span>

#include "ir/verdict.h"
#include "lean/model.h"

/// The Lean files of `cambrian prove`. After each attempt comes an `#audit`, which logs its number.
namespace cambrian::lean {

struct Attempt {
  enum class Aim : std::uint8_t { proof, refutation, vacuity };

  std::size_t theorem = 0;
  Aim aim = Aim::proof;
  /// For a refutation: the counterexample, as expressions that read nothing.
  ir::Exprs inputs;
  std::vector<ir::ScriptedMove> moves;
};

Attempt refutation(ir::Module& ir, std::size_t theorem, const ir::Example& example);

/// The definitions of the theorem's case and claim, for people.
std::string statement_text(const ir::Module& ir, const Sources& sources, std::size_t theorem);

/// All that the theorem's statement and its generated proof depend on, without comments.
std::string dependencies_of(const ir::Module& ir, const Sources& sources, const Names& names,
                            std::size_t theorem);

/// The start of a hand proof.
std::string skeleton(const ir::Module& ir, const Names& names, std::size_t theorem);

/// The model and the statements of some theorems, and what builds on them.
class Development {
 public:
  Development(const ir::Module& ir, const Sources& sources, const Names& names,
              const std::vector<std::size_t>& theorems);

  /// The module `Spec`, which the others import.
  [[nodiscard]] const std::string& spec() const { return spec_; }
  /// Each attempt has the number of its theorem.
  [[nodiscard]] std::string attempts(std::span<const Attempt> all) const;
  /// Audits a hand proof that has been compiled to the given file.
  [[nodiscard]] std::string audit(std::size_t theorem, std::string_view compiled) const;

 private:
  Model model_;
  std::string spec_;
};

}  // namespace cambrian::lean
