#pragma once

#include "solidity/abi.h"

namespace cambrian::solidity {

/// Writes a contract's external functions. The wide ones decode their own arguments, and `fallback`
/// finds them, so that their selectors are the usual ones.
class Dispatch {
 public:
  Dispatch(Unit& unit, Surroundings& surroundings) : unit_(unit), surroundings_(surroundings) {}

  void write(Writer& out, const External& function, const std::vector<bool>& is_unused,
             const BodyWriter& body);

  [[nodiscard]] bool has_wide() const { return !wide_.empty(); }
  /// What runs when no selector matches.
  struct Otherwise {
    std::string function;  ///< A private one. Without it, the call reverts.
    bool is_payable = false;
  };
  /// Writes `fallback`, if there is a use for one, and the `receive` that solc wants beside it.
  void write_fallback(Writer& out, const Otherwise& otherwise, bool has_receive);

 private:
  void write_wide(Writer& out, const External& function, bool reads_arguments,
                  const BodyWriter& body);
  void write_branches(Writer& out, const std::string& reply, bool is_payable);
  [[nodiscard]] std::string match(const External& function) const;

  Unit& unit_;
  Surroundings& surroundings_;
  std::vector<External> wide_;
};

/// Resets the inactive fields of parameters that come from outside.
void normalize_parameters(Body& body, const std::vector<ir::Local>& parameters, const Codes& codes,
                          const std::vector<bool>& is_unused = {});
/// Declares a struct with the arguments that `data` encodes, and returns its fields.
Codes decode_arguments(Body& body, const std::string& callee,
                       const std::vector<ir::Local>& parameters, const Code& data, bool are_read);

}  // namespace cambrian::solidity
