#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cambrian::cli {

struct Finished {
  int status = 0;  ///< Above 128 if a signal ended it.
  std::string out;
  std::string err;
};

/// Runs a program from PATH, with no shell, and waits for it. Throws a JobError if it cannot start.
Finished run_process(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const std::map<std::string, std::string>& extra_environment = {});

/// The start of what a tool printed, and its exit status unless that is negative.
std::string describe_failure(std::string_view tool, const Finished& finished);

}  // namespace cambrian::cli
