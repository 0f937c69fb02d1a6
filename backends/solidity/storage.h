#pragma once

#include "solidity/body.h"
#include "solidity/layout.h"

namespace cambrian::solidity {

/// The state variables of a contract, and the statements that change them.
class Storage {
 public:
  /// A probe has the same slots as its build, but no getters, defaults or immutables.
  Storage(Unit& unit, ir::EntityId entity, Build build, bool is_probe = false);

  void declare(Writer& out);
  [[nodiscard]] const std::string& variable(ir::MemberId member) const {
    return variables_.at(member);
  }
  /// Whether the getter that solc makes for the variable is the one that the language asks for.
  [[nodiscard]] bool is_public(ir::MemberId member) const;
  /// Whether `initialize` has run.
  std::string initialized();

  Code read(const Spot& spot, const Aspect& aspect);
  /// Whether a map on the way to it tracks its keys.
  [[nodiscard]] bool tracks_path(const ir::Place& place) const;
  /// Whether changing it uses its operands more than once.
  [[nodiscard]] bool has_bookkeeping(const ir::Place& place) const;

  // Each of these also makes the keys on the way present. No value may refer to storage.
  void touch(Body& body, const Spot& spot);
  void write(Body& body, const Spot& spot, const Code& value);
  /// `+=` or `-=`.
  void adjust(Body& body, const Spot& spot, std::string_view assignment, const Code& amount);
  /// `write` where the spot is known to hold the default.
  void fill(Body& body, const Spot& spot, const Code& value);
  void clear(Body& body, const Spot& spot);
  void erase(Body& body, const Spot& map, const Code& key);
  void push(Body& body, const Spot& vector, const Code& item);

  /// Whether `write` can clear all that the member holds.
  [[nodiscard]] bool can_overwrite(ir::MemberId member) const {
    return layout_.is_all_tracked(Region::of(ir_, member));
  }

 private:
  struct Slot {
    Region region;
    Code code;
  };

  /// `on_key` sees each map on the way, with its key.
  Slot find(const Spot& spot,
            const std::function<void(const Slot&, const Code& key)>& on_key = {}) const;

  Unit& unit_;
  const ir::Module& ir_;
  ir::EntityId entity_;
  bool is_probe_;
  Layout layout_;
  Map<ir::MemberId, std::string> variables_;
};

}  // namespace cambrian::solidity
