#pragma once

#include "foundry/instances.h"

namespace cambrian::foundry {

/// How the inputs of some steps arrive.
enum class Arrival : std::uint8_t {
  drawn,   ///< From Foundry, to be named if the case fails.
  logged,  ///< From Foundry, for a trace, whose log names them all.
  given,   ///< As their values, from a script.
};

/// Some steps as the body of one function, which has a parameter for each input.
struct Line {
  const ir::Steps& steps;
  const std::vector<ir::Input>& inputs;
  Arrival arrival = Arrival::drawn;
  std::optional<std::size_t> action;  ///< Set if they are a move.

  /// The expressions that their code evaluates.
  [[nodiscard]] ir::Exprs roots() const;
};

void write_steps(Body& body, Instances& instances, const Line& line, const Codes& parameters);

}  // namespace cambrian::foundry
