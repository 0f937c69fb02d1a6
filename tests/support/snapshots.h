#pragma once

#include "testing/draft.h"

namespace cambrian::testing::generator {

/// Where a snapshot goes.
enum class Use : std::uint8_t {
  in_route,
  in_test,    ///< It loops over every map, though the contract may not keep the keys.
  in_reason,  ///< It also leaves out the numbers of addresses that may be those of instances.
};

/// An expression that tells as much as it can of some values, at a type that a route may return.
Typed snapshot(Draft& draft, const Typeds& values, Use use);

}  // namespace cambrian::testing::generator
