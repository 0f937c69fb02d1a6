#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cambrian::cli {

struct Completion {
  std::string command;
  /// Each long name, and the words that it may take, with spaces between them.
  std::vector<std::pair<std::string, std::string>> flags;
};

/// For `bash` or `zsh`.
std::string completion_script(std::string_view shell, const std::vector<Completion>& commands);

}  // namespace cambrian::cli
