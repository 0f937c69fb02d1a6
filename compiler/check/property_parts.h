#pragma once

#include "check/expressions.h"

/// The parts of a test or property that are checked in files of their own.
namespace cambrian::check {

/// A test or property while it is being checked.
struct PropertyContext {
  Context& c;
  const ast::Property& syntax;
  ir::EntityId subject;
  checked::Property& property;
  ExprChecker checker;
  /// The parameters, and the `let`s that read nothing else.
  Set<ir::LocalId> input_only;
  bool calls_init = false;

  [[nodiscard]] bool is_input_only(ExprId id) const;
  /// Reports `code` and returns null if the subject has no such member.
  const ir::MemberId* find_member(ast::Name name, Code code);
};

// settings.cpp

checked::Start check_start(PropertyContext& p, const ast::Start& written);
/// The steps that a `msg { ... }` or `sys { ... }` stands for.
std::vector<checked::Step> check_context_step(PropertyContext& p, const ast::ContextStep& step);

// steps.cpp

void check_steps(PropertyContext& p);

// expectations.cpp

/// The conditions that say that a part of the state or the result has its expected value.
std::vector<checked::Step> check_equality(PropertyContext& p, const ast::Equality& equality);

// instances.cpp

checked::Instance check_instance(PropertyContext& p, const ast::Instance& syntax,
                                 std::size_t number);

// ranges.cpp

/// `later` holds the parameters that this range and those after it are for. Empty after an error.
std::optional<checked::Range> check_range(PropertyContext& p, ir::LocalId parameter,
                                          const ast::Interval& interval,
                                          const Set<ir::LocalId>& later);

}  // namespace cambrian::check
