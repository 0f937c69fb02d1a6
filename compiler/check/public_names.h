#pragma once

#include "ir/module.h"

namespace cambrian::check {

/// Whether a member of this type has a getter, which makes its name public.
bool has_getter(const ir::Module& ir, ir::TypeId type);

}  // namespace cambrian::check
