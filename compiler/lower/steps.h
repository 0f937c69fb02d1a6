#pragma once

#include "lower/lower.h"

namespace cambrian::lower {

/// Lays out a straight line of steps. The sender, the value and the subject are known at each, so
/// no consumer has to keep track of them.
class StepLowerer {
 public:
  /// What a property's header says of its subject.
  struct Subject {
    ir::EntityId entity{};
    std::optional<ir::LocalId> instance;  ///< The one that takes the pins.
    std::vector<checked::Setting<ir::MemberId>> pins;
  };

  /// Without `draws` it is a `test`, which drops its assumptions.
  StepLowerer(ir::Module& ir, const checked::Steps& steps, Subject subject, bool draws,
              Storing storing);

  /// Lowers a step that is not one of the list.
  void add(const checked::Step& step);
  /// Lowers a step of the list.
  void lower(std::size_t position);
  void lower_all();
  /// For the first call that is no init call.
  void set_first_value(ir::ExprId value, Span span);
  /// Takes over which instance is the subject.
  void follow(const StepLowerer& earlier) { current_ = earlier.current_; }
  ir::Steps finish();

 private:
  using Pins = std::vector<checked::Setting<ir::MemberId>>;

  void push(decltype(ir::Step::node) node);
  ir::ExprId in_context(ir::ExprId root);
  ir::ExprId hold(const std::string& name, ir::ExprId value);
  [[nodiscard]] const checked::Call* next_call() const;
  [[nodiscard]] ir::ExprId value_for(const checked::Call* call) const;
  ir::Call deployment(ir::EntityId entity, const Pins& pins, const ir::Exprs& arguments);
  void write_pins(ir::EntityId entity, ir::LocalId instance, const Pins& pins);
  void expect_logs();

  void on(const ir::Assume& step);
  void on(const ir::Expect& step);
  void on(const ir::Emit& step);
  void on(ir::ExpectEffects step);
  void on(checked::Range range);
  void on(const checked::SetContext& step);
  void on(const checked::Deploy& step);
  void on(const checked::Call& step);

  ir::Module& ir_;
  const checked::Steps& steps_;
  Subject subject_;
  bool draws_;
  Storing storing_;
  ir::Steps out_;

  std::size_t position_ = 0;
  Span span_;
  bool in_expectation_ = false;
  std::optional<ir::ExprId> current_;  ///< The subject, once it exists.
  ir::ExprId tester_;
  ir::ExprId nothing_;
  ir::ExprId sender_;
  ir::ExprId carried_;                          ///< The value of the latest call.
  std::optional<ir::ExprId> step_value_;        ///< From `msg`, for the next call.
  std::optional<ir::ExprId> first_call_value_;  ///< From `ctx`.
  std::optional<ir::ExprId> first_balance_;     ///< Set before the subject exists.
  std::size_t latest_call_ = 0;
  ir::ExpectLogs logs_;
  Span logs_span_;
};

}  // namespace cambrian::lower
