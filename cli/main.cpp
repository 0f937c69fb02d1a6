#include <cstdio>

#include "cli/command_line.h"
#include "cli/terminal.h"
#include "cli/watch.h"

namespace cambrian::cli {
namespace {

void print(const Report& report) {
  const Format format = report.options.format;
  if (format != Format::json) fmt::print(stderr, "{}", messages_text(report));
  if (format == Format::human) {
    fmt::print("{}", human_text(report));
  } else {
    fmt::print("{}", format == Format::json ? json_text(report) : junit_text(report));
  }
}

ExitStatus run_once(const Invocation& invocation, Report& report) {
  try {
    invocation.run(report);
  } catch (const std::logic_error& error) {
    report.problem =
        fmt::format("this is a fault in cambrian, not in your program: {}", error.what());
  } catch (const std::exception& error) {
    report.problem = error.what();
  }
  print(report);
  return std::fflush(stdout) == 0 ? report.status() : ExitStatus::not_done;
}

ExitStatus run(const Invocation& invocation) {
  while (true) {
    Report report{.options = invocation.options};
    const ExitStatus status = run_once(invocation, report);
    if (!report.options.watches || report.compilation.sources.size() == 0 ||
        report.is_interrupted()) {
      return status;
    }
    fmt::print(stderr, "Waiting for a change. Ctrl-C ends this.\n");
    wait_for_edit(report);
    if (is_lively(stderr)) fmt::print(stderr, "\x1b[H\x1b[2J");
  }
}

}  // namespace
}  // namespace cambrian::cli

int main(int argc, char** argv) {
  using namespace cambrian::cli;
  try {
    const auto asked = read_command_line(argc, argv);
    const auto* const invocation = std::get_if<Invocation>(&asked);
    return static_cast<int>(invocation != nullptr ? run(*invocation) : std::get<ExitStatus>(asked));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return static_cast<int>(ExitStatus::not_done);
  }
}
