#pragma once

#include <string>
#include <string_view>

#include "ir/module.h"
#include "support/name_scope.h"

namespace cambrian::lean {

/// The name as an identifier, in guillemets if it is a keyword.
std::string identifier(const std::string& name);

/// What the model calls each declaration of a program. Users' names stay, unless Lean or the
/// prelude needs them.
class Names {
 public:
  explicit Names(const ir::Module& ir);

  // These are relative to the namespace `Model`.
  [[nodiscard]] const std::string& operator[](ir::EntityId id) const { return entities_[id]; }
  [[nodiscard]] const std::string& operator[](ir::EnumId id) const { return enums_[id]; }
  [[nodiscard]] const std::string& operator[](ir::ConstantId id) const { return constants_[id]; }
  [[nodiscard]] const std::string& operator[](ir::FunctionId id) const { return functions_[id]; }
  [[nodiscard]] const std::string& operator[](ir::RouteId id) const { return routes_[id]; }
  /// The name of the field.
  [[nodiscard]] const std::string& operator[](ir::MemberId id) const { return members_[id]; }
  [[nodiscard]] const std::vector<std::string>& variants(ir::EnumId id) const {
    return variants_[id];
  }

  /// `prefix` goes before the names of the model's own types.
  [[nodiscard]] std::string type(ir::TypeId id, std::string_view prefix = "") const;

  /// What no local may be called.
  [[nodiscard]] const NameScope& globals() const { return globals_; }

 private:
  const ir::Module& ir_;
  NameScope globals_;
  Store<ir::EntityId, std::string> entities_;
  Store<ir::EnumId, std::string> enums_;
  Store<ir::EnumId, std::vector<std::string>> variants_;
  Store<ir::ConstantId, std::string> constants_;
  Store<ir::FunctionId, std::string> functions_;
  Store<ir::RouteId, std::string> routes_;
  Store<ir::MemberId, std::string> members_;
};

/// A name in `scope` for something that the user calls `wish`. A prime marks one that was taken.
std::string claim(NameScope& scope, const std::string& wish);

/// The last part of a theorem's name.
std::string theorem_name(std::string_view title);

}  // namespace cambrian::lean
