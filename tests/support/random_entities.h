#pragma once

#include "testing/draft.h"

namespace cambrian::testing::generator {

/// Gives an empty draft its types, entities and routes.
void add_entities(Draft& draft);

/// The entities and all that they need.
Text declarations_text(const Draft& draft);

}  // namespace cambrian::testing::generator
