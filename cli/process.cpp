#include "cli/process.h"

#include <fmt/format.h>

#include <reproc++/run.hpp>

#include "support/files.h"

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

}  // namespace cambrian::cli
