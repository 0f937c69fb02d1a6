#pragma once

#include "solidity/functions.h"

/// Calls, errors and logs as the outside world sees them.
namespace cambrian::solidity {

/// A function of a contract's ABI.
struct External {
  std::string name;
  std::vector<ir::Local> parameters;
  std::optional<ir::TypeId> result;
  ir::Mutability mutability = ir::Mutability::writes;

  /// Whether solc would run out of stack while decoding its arguments.
  [[nodiscard]] bool is_wide() const;
  [[nodiscard]] std::string attributes() const;
  /// Such as `put(uint8,address)`.
  [[nodiscard]] std::string signature(const ir::Module& ir) const;
};

External external_route(const ir::Module& ir, ir::RouteId id);
/// Present only if the init route has parameters.
std::optional<External> external_initialize(const ir::Module& ir, ir::EntityId id);
External external_deploy(const ir::Module& ir, ir::EntityId id);
External external_predict(const ir::Module& ir, ir::EntityId id);

/// The function as an interface declares it.
std::string prototype(Unit& unit, const External& function);

/// The data of a call. `contract` is a type that declares the function.
Code encode_call(Body& body, const std::string& contract, const External& function,
                 const Codes& arguments);
/// The revert data of a declared error.
Code encode_error(Body& body, const ir::Signal& error, const Codes& arguments);

struct LogParts {
  Code data;
  Codes topics;
};
LogParts encode_log(Body& body, const ir::Signal& event, const Codes& arguments);

/// Writes a contract's external functions. The wide ones take a struct, and `fallback` decodes it
/// for them, so that their selectors are the usual ones.
class ExternalWriter {
 public:
  ExternalWriter(Unit& unit, Surroundings& surroundings)
      : unit_(unit), surroundings_(surroundings) {}

  void write(Writer& out, const External& function, std::vector<bool> is_unused,
             const BodyWriter& body);
  void write_fallback(Writer& out);

 private:
  Unit& unit_;
  Surroundings& surroundings_;
  std::vector<External> wide_;
};

}  // namespace cambrian::solidity
