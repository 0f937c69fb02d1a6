#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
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

/// Like `run_process`, but hands over each line of standard output as it comes. Kills the program
/// and returns nothing once `is_overdue` says so.
std::optional<Finished> follow_process(const std::vector<std::string>& command,
                                       const std::filesystem::path& folder,
                                       const std::map<std::string, std::string>& extra_environment,
                                       const std::function<void(std::string_view)>& on_line,
                                       const std::function<bool()>& is_overdue);

/// The start of what a tool printed, and its exit status.
std::string describe_failure(std::string_view tool, const Finished& finished);

}  // namespace cambrian::cli
