#pragma once

#include "check/property_parts.h"

namespace cambrian::check {

/// What the steps after a call can say of it: `result`, `return`, `reverted` and `old`.
class LatestCall {
 public:
  struct Facts {
    std::string_view route;
    Owner entity;
    bool is_unknown = true;  ///< The call itself was in error.
    bool throws = false;
    bool throw_is_checked = false;
    std::optional<ir::LocalId> result;
    std::optional<ir::LocalId> reverted;
    std::size_t position = 0;  ///< Among the steps.
    /// The first local that is newer than those which the call could read.
    ir::LocalId first_later_local{};
  };

  LatestCall(TestContext& p, checked::Steps& steps);
  LatestCall(const LatestCall&) = delete;
  LatestCall& operator=(const LatestCall&) = delete;
  LatestCall(LatestCall&&) = delete;
  LatestCall& operator=(LatestCall&&) = delete;
  ~LatestCall();

  /// Reports T51 if the call is expected to throw.
  void needs_success(Span span);

  std::optional<Facts> facts;
  /// What `old(e)` means where the checker stands.
  enum class Old : std::uint8_t { nothing, before_latest_call, the_present, before_next_message };
  Old old_means = Old::nothing;
  bool in_expectation = false;

 private:
  ExprId result(Span span, Code if_missing);
  std::optional<ExprId> named(ast::Name name, bool is_taken);
  [[nodiscard]] bool is_deployed_later(ir::LocalId instance) const;
  ExprId old_value(const ast::Exprs& given, Span span);

  TestContext& p_;
  Context& c_;
  checked::Steps& steps_;
};

}  // namespace cambrian::check
