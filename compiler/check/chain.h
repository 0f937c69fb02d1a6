#pragma once

#include "check/expressions.h"

namespace cambrian::check {

/// An iterator under construction: a source, and what happens to each of its items. It ends as one
/// fold, whose accumulator also carries any counts that the steps need.
class Chain {
 public:
  /// The source is a `Vec`, a map or a range. A map yields pairs.
  Chain(ExprChecker& checker, ExprId source);

  /// The element that has come through the steps so far. It costs nothing to repeat.
  [[nodiscard]] ExprId element() const { return element_; }
  [[nodiscard]] ExprId source() const { return source_; }
  /// Whether a loop over the source sees every element, with nothing to compute first.
  [[nodiscard]] bool is_direct() const {
    return links_.empty() && limits_.empty() && !ir_[element_].facts.has(ir::Facts::reads_state);
  }
  /// Names what no pattern has named.
  ir::Round round();

  void keep_component(std::size_t position) { element_ = ir_[element_].operands[position]; }
  void map(ExprId value);
  void filter(ExprId condition) { links_.emplace_back(condition); }
  void enumerate() { element_ = ir_.tuple({count(), element_}); }
  void take(ExprId limit);

  /// `goes_on` reads only the accumulator.
  ExprId fold(ir::LocalId accumulator, ExprId initial, ExprId next, std::optional<ExprId> goes_on,
              Span span);
  ExprId collect(Span span);

 private:
  /// Counts the elements that reach it.
  struct Counter {
    std::size_t field;
  };
  using Link = std::variant<ir::Bind, ExprId, Counter>;
  struct Limit {
    std::optional<std::size_t> field;  ///< Of its counter, if the position will not do.
    ExprId count;
  };

  ExprId count();
  ExprId after_round(ExprId result, std::size_t links_passed, ir::LocalId state);

  ExprChecker& checker_;
  ir::Module& ir_;
  Bindings before_;
  ExprId source_;
  ir::Round round_;
  ExprId element_{};
  std::vector<Link> links_;
  std::vector<ir::LocalId> counts_;
  std::vector<Limit> limits_;
};

}  // namespace cambrian::check
