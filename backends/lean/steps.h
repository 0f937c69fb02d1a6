#pragma once

#include "lean/terms.h"

namespace cambrian::lean {

/// Tracing adds what explains a failure, and changes no outcome.
enum class Tracing : std::uint8_t { off, on };

/// Writes steps of a case as the lines of a `do` block.
class StepWriter {
 public:
  StepWriter(Writer& out, Model& model, Terms& terms, const ir::Case& test, Tracing tracing);

  /// The name of the `World`.
  [[nodiscard]] const std::string& world() const { return world_; }
  /// The world and the counters, which is what a move of an invariant leaves.
  [[nodiscard]] TermList progress() const;
  /// The steps must be among those of the case.
  void write(const ir::Steps& steps);

 private:
  void become(const Term& world);
  void expect(const Term& claim, const ir::Exprs& operands = {}, std::string_view revert = "");
  Term transaction(const ir::Call& n, bool catches);

  void write(const ir::Draw& n);
  void write(const ir::Bind& n);
  void write(const ir::Assume& n);
  void write(const ir::Skip& n);
  void write(const ir::Assign& n);
  void write(const ir::SetBlock& n);
  void write(const ir::SetBalance& n);
  void write(const ir::Pin& n);
  void write(const ir::Call& n);
  void write(const ir::Expect& n);
  void write(const ir::ExpectRevert& n);
  void write(const ir::ExpectLogs& n);
  void write(const ir::ExpectEffects& n);

  Writer& out_;
  Model& model_;
  const ir::Module& ir_;
  Terms& terms_;
  const ir::Case& test_;
  bool is_traced_;
  std::string world_;
  std::string done_;
  // The latest calls that go on after a revert, that keep their logs and that keep their effects.
  std::string tried_;
  std::string logged_;
  std::string effected_;
  Set<ir::LocalId> read_;
  ir::Exprs observed_;  ///< Of the present step.
};

}  // namespace cambrian::lean
