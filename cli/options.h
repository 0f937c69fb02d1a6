#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "project/project.h"

namespace cambrian::cli {

enum class Format : std::uint8_t { human, json, junit };
enum class Engine : std::uint8_t { native, forge, lean };

enum class ExitStatus : std::uint8_t { well = 0, answer_is_no = 1, not_done = 2 };

/// What the command line says, with the environment applied.
struct Options {
  std::vector<std::string> inputs;
  std::optional<std::string> project_file;
  Format format = Format::human;
  bool denies_warnings = false;
  std::optional<std::string> argument;  ///< Of `init` or `explain`.

  std::optional<project::Target> target;
  std::optional<std::string> output_dir;

  Engine engine = Engine::native;
  std::optional<std::string> match;
  bool list = false;
  bool watches = false;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint32_t> runs;
  bool thorough = false;
  std::optional<double> seconds;
  std::optional<std::uint16_t> jobs;
  unsigned shard = 1;
  unsigned shards = 1;
  std::optional<std::string> replay;
  bool no_fuzz = false;
  bool no_guidance = false;
  bool no_regressions = false;
  std::optional<std::string> coverage_file;

  bool is_strict = false;
  bool writes_skeletons = false;

  std::optional<std::string> page_file;  ///< Set for `report`, and only then.
};

}  // namespace cambrian::cli
