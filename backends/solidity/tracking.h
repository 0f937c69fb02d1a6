#pragma once

#include "ir/module.h"

namespace cambrian::solidity {

/// A Solidity mapping does not know its keys. This says for which levels of which maps a contract
/// keeps a list of them, which costs gas.
class Tracking {
 public:
  /// What the entity's own code needs: it observes presence, or clears or copies a map.
  static Tracking needed_by(const ir::Module& ir, ir::EntityId entity);
  /// What a test needs in order to pin and inspect its subject.
  static Tracking needed_by(const ir::Module& ir, const ir::Case& test);
  static Tracking everything(const ir::Module& ir, ir::EntityId entity);

  [[nodiscard]] bool has(ir::MemberId member, std::size_t level) const {
    return levels_.contains({member, level});
  }
  [[nodiscard]] bool covers(const Tracking& other) const;

 private:
  void add_from(const ir::Module& ir, ir::MemberId member, std::size_t level);
  void scan(const ir::Module& ir, ir::ExprId id);

  Set<std::pair<ir::MemberId, std::size_t>> levels_;
};

}  // namespace cambrian::solidity
