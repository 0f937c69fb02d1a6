#pragma once

#include "support/diagnostics.h"
#include "syntax/recognizer.h"

namespace cambrian::syntax {

/// Parses the file again, with full prediction, and reports each syntax error once.
void report_syntax_errors(Grammar& parser, const Sources& sources, FileId file,
                          Diagnostics& diagnostics);

}  // namespace cambrian::syntax
