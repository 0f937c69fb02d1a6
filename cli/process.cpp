#include "cli/process.h"

#include <fmt/format.h>

#include <reproc++/run.hpp>

#include "support/containers.h"
#include "support/files.h"
#include "support/text.h"

namespace cambrian::cli {

Finished run_process(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const std::map<std::string, std::string>& extra_environment) {
  reproc::options options;
  options.working_directory = folder.c_str();
  options.env.extra = extra_environment;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  Finished finished;
  const auto [status, error] = reproc::run(command, options, reproc::sink::string(finished.out),
                                           reproc::sink::string(finished.err));
  if (error) throw JobError(fmt::format("cannot run `{}`: {}", command[0], error.message()));
  finished.status = status;
  return finished;
}

std::string describe_failure(std::string_view tool, const Finished& finished) {
  constexpr std::size_t kLongest = 2000;
  const std::string output = fmt::format("{}\n{}", trim(finished.err), trim(finished.out));
  const std::string shown =
      join(map_each(split(first_characters(trim(output), kLongest), "\n"), printable), "\n");
  return finished.status < 0
             ? shown
             : fmt::format("{} failed with exit status {}:\n{}", tool, finished.status, shown);
}

}  // namespace cambrian::cli
