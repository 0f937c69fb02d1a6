#pragma once

#include <optional>
#include <vector>

#include "check/context.h"

namespace cambrian::check {

struct Variable {
  ast::Name name;
  ExprId value{};  ///< A read of its local or, for an untyped constant, the constant itself.
  bool is_read = false;
  bool shares_pattern = false;        ///< One pattern binds both it and the variable before it.
  std::optional<std::size_t> hidden;  ///< The variable of the same name that it shadows.
};

/// The parameters and `let`s in scope, innermost last.
class Variables {
 public:
  Variable& add(ast::Name name, ExprId value) {
    std::optional<std::size_t>& visible = by_name_[name.text];
    stack_.push_back({.name = name, .value = value, .hidden = visible});
    visible = stack_.size() - 1;
    return stack_.back();
  }

  Variable* find(std::string_view name) {
    const auto* const visible = find_in(by_name_, name);
    return visible != nullptr && visible->has_value() ? &stack_[**visible] : nullptr;
  }

  /// Whether the name was in scope and no longer is.
  [[nodiscard]] bool has_ended(std::string_view name) const {
    const auto* const visible = find_in(by_name_, name);
    return visible != nullptr && !visible->has_value();
  }

  [[nodiscard]] std::size_t size() const { return stack_.size(); }

  /// Notes that one pattern has bound the variables from `first` on.
  void join(std::size_t first) {
    for (std::size_t i = first + 1; i < stack_.size(); ++i) stack_[i].shares_pattern = true;
  }

  /// The first variable of a pattern comes last, and counts as read if any of the others is.
  Variable pop() {
    const Variable variable = stack_.back();
    stack_.pop_back();
    if (variable.shares_pattern && variable.is_read) stack_.back().is_read = true;
    by_name_[variable.name.text] = variable.hidden;
    return variable;
  }

  [[nodiscard]] std::vector<std::string_view> names() const {
    return map_each(stack_, [](const Variable& variable) { return variable.name.text; });
  }

 private:
  std::vector<Variable> stack_;
  Table<std::optional<std::size_t>> by_name_;
};

}  // namespace cambrian::check
