#include "cli/process.h"

#include <fmt/format.h>

#include <array>
#include <reproc++/run.hpp>

#include "cli/terminal.h"
#include "support/files.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

reproc::options options_for(const std::filesystem::path& folder,
                            const std::map<std::string, std::string>& extra_environment) {
  reproc::options options;
  options.working_directory = folder.c_str();
  options.env.extra = extra_environment;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  return options;
}

void demand_started(const std::vector<std::string>& command, std::error_code error) {
  if (error) throw JobError(fmt::format("cannot run `{}`: {}", command[0], error.message()));
}

}  // namespace

Finished run_process(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const std::map<std::string, std::string>& extra_environment) {
  Finished finished;
  const auto [status, error] =
      reproc::run(command, options_for(folder, extra_environment),
                  reproc::sink::string(finished.out), reproc::sink::string(finished.err));
  demand_started(command, error);
  finished.status = status;
  return finished;
}

std::optional<Finished> follow_process(const std::vector<std::string>& command,
                                       const std::filesystem::path& folder,
                                       const std::map<std::string, std::string>& extra_environment,
                                       const std::function<void(std::string_view)>& on_line,
                                       const std::function<bool()>& is_overdue) {
  constexpr reproc::milliseconds kPause{100};
  reproc::options options = options_for(folder, extra_environment);
  options.stop.first = {.action = reproc::stop::kill, .timeout = reproc::infinite};
  reproc::process process;
  demand_started(command, process.start(command, options));
  Finished finished;
  std::array<std::uint8_t, 4096> buffer{};
  while (!is_overdue()) {
    const auto [events, closed] = process.poll(reproc::event::out | reproc::event::err, kPause);
    if (closed == std::errc::interrupted || (!closed && events == 0)) continue;
    if (closed) {
      finished.status = process.wait(reproc::infinite).first;
      return finished;
    }
    const bool is_out = (events & reproc::event::out) != 0;
    const auto [size, ended] = process.read(is_out ? reproc::stream::out : reproc::stream::err,
                                            buffer.data(), buffer.size());
    if (ended) continue;
    (is_out ? finished.out : finished.err).append(buffer.begin(), buffer.begin() + size);
    for (std::size_t end = 0; (end = finished.out.find('\n')) != std::string::npos;) {
      on_line(std::string_view{finished.out}.substr(0, end));
      finished.out.erase(0, end + 1);
    }
  }
  return std::nullopt;
}

std::string describe_failure(std::string_view tool, const Finished& finished) {
  constexpr std::size_t kLongest = 2000;
  const std::string output = fmt::format("{}\n{}", trim(finished.err), trim(finished.out));
  const std::string shown = printable_lines(first_characters(trim(output), kLongest));
  return fmt::format("{} failed with exit status {}:\n{}", tool, finished.status, shown);
}

}  // namespace cambrian::cli
