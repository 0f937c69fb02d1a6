#pragma once

#include <set>

#include "ir/module.h"

namespace cambrian::solidity {

/// All the places in a member that differ only in their keys and positions.
struct Region {
  ir::TypeId type{};
  std::vector<std::size_t> path;  ///< The member, and then each field, with 0 for an item.

  static Region of(const ir::Module& ir, ir::MemberId member,
                   const std::vector<ir::Selector>& selectors = {});
  [[nodiscard]] Region below(const ir::Module& ir, const ir::Selector& selector) const;
  /// The items of a collection.
  [[nodiscard]] Region items(const ir::Module& ir) const { return below(ir, {}); }
  [[nodiscard]] Region field(const ir::Module& ir, std::size_t index) const {
    return below(ir, {.kind = ir::Selector::Kind::field, .field = index});
  }
};

/// A Solidity mapping does not know its keys. This says for which maps a contract keeps a list of
/// them, which costs gas.
class Tracking {
 public:
  /// What the entities' own code needs: it observes presence or order, or clears or copies a map.
  static Tracking needed_by_routes(const ir::Module& ir);
  /// What a test needs in order to pin and inspect its instances.
  static Tracking needed_by(const ir::Module& ir, const ir::Case& test);
  static Tracking everything(const ir::Module& ir);

  [[nodiscard]] bool has(const Region& map) const { return maps_.contains(map.path); }
  /// Whether it has every map in the region.
  [[nodiscard]] bool has_all(const ir::Module& ir, const Region& region) const;
  /// The entities for which `other` has more.
  [[nodiscard]] Set<ir::EntityId> short_of(const ir::Module& ir, const Tracking& other) const;

 private:
  void add_all(const ir::Module& ir, const Region& region);
  void scan(const ir::Module& ir, ir::ExprId id, bool loops_in_place);
  void scan(const ir::Module& ir, const ir::Stmt& stmt);
  void scan_path(const ir::Module& ir, const ir::Place& place, bool loops_in_place);
  void scan_source(const ir::Module& ir, ir::ExprId source, ir::LocalId item,
                   const ir::Exprs& readers);

  std::set<std::vector<std::size_t>> maps_;
};

}  // namespace cambrian::solidity
