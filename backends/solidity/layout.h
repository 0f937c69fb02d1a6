#pragma once

#include "solidity/code.h"
#include "solidity/unit.h"

namespace cambrian::solidity {

/// How the regions of members lie in storage, and the free functions that copy and clear them. A
/// map is a mapping or, if its keys are tracked, a struct of `keys`, `positions` and `values`.
class Layout {
 public:
  Layout(Unit& unit, const Tracking& tracking) : unit_(unit), ir_(unit.ir()), tracking_(tracking) {}

  std::string type(const Region& region);
  [[nodiscard]] bool is_tracked(const Region& region) const { return tracking_.has(region); }
  /// Whether `clear` and `load` work on it.
  [[nodiscard]] bool is_all_tracked(const Region& region) const {
    return tracking_.has_all(ir_, region);
  }
  /// Whether Solidity's own assignment copies a value of the type into storage.
  [[nodiscard]] bool is_assignable(ir::TypeId type) const;

  [[nodiscard]] Code part(const Region& region, const Code& slot, const ir::Selector& selector,
                          const Code& operand) const;
  Code load(const Region& region, const Code& slot);

  // These are statements.
  /// Copies a value into a slot that holds the default.
  Code fill(const Region& region, const Code& slot, const Code& value);
  Code clear(const Region& region, const Code& slot);
  Code push(const Region& vector, const Code& slot, const Code& item);
  /// These two touch only the list of keys.
  Code add_key(const Region& map, const Code& slot, const Code& key);
  Code remove_key(const Region& map, const Code& slot, const Code& key);

 private:
  /// Visits each field of a structure with its name. A tag comes as a `u8`.
  void for_each_field(const Region& region,
                      const std::function<void(const Region&, const std::string&)>& visit);
  void write_load(Writer& out, const Region& region);
  void write_fill(Writer& out, const Region& region);
  void write_clear(Writer& out, const Region& region);
  Code on_key(const std::string& wish, std::string_view text, const Region& map,
              const Codes& arguments);

  Unit& unit_;
  const ir::Module& ir_;
  const Tracking& tracking_;
};

}  // namespace cambrian::solidity
