#pragma once

#include "ir/module.h"

namespace cambrian::lower {

/// Gives each entity the routes for what else its contract answers: see `Route::Role::getter`.
void add_getters(ir::Module& ir);

}  // namespace cambrian::lower
