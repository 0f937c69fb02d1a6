#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/containers.h"

namespace cambrian {

/// Hands out names that differ from each other and from those of the enclosing scopes.
class NameScope {
 public:
  explicit NameScope(const NameScope* outer = nullptr) : outer_(outer) {}

  [[nodiscard]] bool is_taken(const std::string& name) const {
    return taken_.contains(name) || (outer_ != nullptr && outer_->is_taken(name));
  }
  void reserve(std::string_view name) { taken_.emplace(name); }
  /// Reserves each word of a list that is separated by white space.
  void reserve_words(std::string_view words);
  /// `wish` if it is free, else the first free one of `wish_2`, `wish_3`, ...
  std::string claim(std::string_view wish);

 private:
  const NameScope* outer_;
  Set<std::string> taken_;
  Map<std::string, std::size_t> last_suffix_;
};

}  // namespace cambrian
