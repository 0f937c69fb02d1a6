#pragma once

#include <functional>
#include <variant>

#include "cli/report.h"

namespace cambrian::cli {

struct Invocation {
  Options options;
  std::function<void(Report&)> run;
};

/// The status, if the arguments were wrong or only asked for help. That has then been printed.
std::variant<Invocation, ExitStatus> read_command_line(int argc, char** argv);

}  // namespace cambrian::cli
