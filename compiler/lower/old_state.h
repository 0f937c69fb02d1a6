#pragma once

#include "ir/module.h"

namespace cambrian::lower {

/// The operands of sends, transfers, deployments and `call`s see a member that their phase
/// transforms as it was before the commit. This reads what they need of it into `before`, which is
/// to run first, and changes the actions to use that. Only the entries that an operand looks at are
/// kept, as far as their keys can be told that early. With `copies`, whole members are kept.
void keep_old_state(ir::Module& ir, const Set<ir::MemberId>& transformed, bool copies,
                    ir::Block& actions, ir::Block& before);

bool any_hands_over(const ir::Block& block);

}  // namespace cambrian::lower
