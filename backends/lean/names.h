#pragma once

#include <string>
#include <string_view>

#include "ir/module.h"
#include "support/name_scope.h"

namespace cambrian::lean {

struct TheoremNames {
  std::string theorem;     ///< At the root, such as `Jar.Spec.Properties.a_tip_is_kept`.
  std::string definition;  ///< The executable case.
  std::string claim;       ///< The statement.
};

/// What the model calls each declaration of a program, relative to the namespace `Model`. Users'
/// names stay, unless Lean or the prelude needs them.
class Names {
 public:
  explicit Names(const ir::Module& ir);
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  Names(Names&&) = delete;
  Names& operator=(Names&&) = delete;
  ~Names() = default;

  const std::string& operator[](ir::EntityId id) const { return entities_.at(id); }
  const std::string& operator[](ir::DataId id) const { return data_.at(id); }
  const std::string& operator[](ir::ConstantId id) const { return constants_.at(id); }
  const std::string& operator[](ir::FunctionId id) const { return functions_.at(id); }
  const std::string& operator[](ir::RouteId id) const { return routes_.at(id); }
  /// The name of the field.
  const std::string& operator[](ir::MemberId id) const { return members_.at(id); }
  /// The string in a log or in revert data, which twins share.
  const std::string& operator[](ir::SignalId id) const { return signals_.at(id); }

  [[nodiscard]] const std::vector<std::string>& variants(ir::DataId id) const {
    return variants_.at(id);
  }
  [[nodiscard]] const std::vector<std::string>& fields(ir::DataId id) const {
    return fields_.at(id);
  }
  /// The field of `Instances` for an entity.
  [[nodiscard]] const std::string& holder(ir::EntityId id) const { return holders_.at(id); }
  /// The fields of `Calls` for a send and for a deployment.
  [[nodiscard]] const std::string& handler(ir::RouteId id) const { return handlers_.at(id); }
  [[nodiscard]] const std::string& handler(ir::EntityId id) const { return creators_.at(id); }
  [[nodiscard]] const TheoremNames& theorem(std::size_t index) const { return theorems_[index]; }

  /// What no local may be called.
  [[nodiscard]] const NameScope& globals() const { return globals_; }
  /// What nothing in the namespace of a structure or an enum may be called.
  [[nodiscard]] const NameScope& inside() const { return inside_; }

 private:
  void name_parts(const ir::Module& ir);
  void name_fields(const ir::Module& ir);
  void name_theorems(const ir::Module& ir);

  NameScope globals_;
  NameScope inside_;
  Map<ir::EntityId, std::string> entities_;
  Map<ir::EntityId, std::string> holders_;
  Map<ir::EntityId, std::string> creators_;
  Map<ir::DataId, std::string> data_;
  Map<ir::DataId, std::vector<std::string>> variants_;
  Map<ir::DataId, std::vector<std::string>> fields_;
  Map<ir::ConstantId, std::string> constants_;
  Map<ir::FunctionId, std::string> functions_;
  Map<ir::RouteId, std::string> routes_;
  Map<ir::RouteId, std::string> handlers_;
  Map<ir::MemberId, std::string> members_;
  Map<ir::SignalId, std::string> signals_;
  std::vector<TheoremNames> theorems_;
};

/// A name in `scope` for something that the user calls `wish`. A prime marks one that was taken.
std::string claim(NameScope& scope, const std::string& wish);

}  // namespace cambrian::lean
