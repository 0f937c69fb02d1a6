#pragma once

#include <initializer_list>

#include "check/context.h"

namespace cambrian::check {

/// The attributes of one declaration that are known in its place and have the right argument.
class Attributes {
 public:
  /// Reports the others.
  Attributes(Context& c, const std::vector<ast::Attribute>& written,
             std::initializer_list<std::string_view> known);

  /// The last one of this name, or null.
  [[nodiscard]] const ast::Attribute* find(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// A number of runs or steps. Zero is reported.
  std::optional<std::uint32_t> count(Context& c, std::string_view name) const;

 private:
  std::vector<const ast::Attribute*> accepted_;
};

}  // namespace cambrian::check
