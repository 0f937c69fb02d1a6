#include "measure.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>

#include "support/containers.h"
#include "support/files.h"
#include "support/text.h"

namespace cambrian::bench {

// It does not use run_process, because only wait4 tells the memory of one child.
Cost cost_of(const std::vector<std::string>& command, const std::filesystem::path& folder) {
  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);

  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  rusage usage{};
  if (status == 0) wait4(child, &status, 0, &usage);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) throw JobError("this failed: " + join(command, " "));
  constexpr double kKilobytesInMegabyte = 1024;
  return {.seconds = elapsed.count(),
          .megabytes = static_cast<double>(usage.ru_maxrss) / kKilobytesInMegabyte};
}

std::vector<double> medians(int rounds, const std::vector<std::function<double()>>& measures) {
  std::vector<std::vector<double>> samples(measures.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < measures.size(); ++i) samples[i].push_back(measures[i]());
  }
  return map_each(samples, [](std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  });
}

}  // namespace cambrian::bench
