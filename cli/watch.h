#pragma once

#include "cli/report.h"

namespace cambrian::cli {

/// Returns once a file that the run read differs from what it read or, if the run ended in an
/// error, once a file appears beside one of them.
void wait_for_edit(const Report& report);

}  // namespace cambrian::cli
