#pragma once

#include <map>

#include "strength/tally.h"
#include "strength/written.h"

namespace cambrian::strength {

/// Where the probes of one source file are.
struct FileProbes {
  struct Entry {
    Routine routine;
    std::string name;
    std::uint32_t line = 0;
    Tally::Way way = 0;
  };
  /// A condition. Its ways are `when_false` and the one after.
  struct Fork {
    std::uint32_t line = 0;
    Tally::Way when_false = 0;
  };

  std::vector<Entry> entries;
  std::map<std::uint32_t, Set<Tally::Way>> lines;  ///< The ways that lead to code on each.
  std::vector<Fork> forks;
};
using Probes = std::map<FileId, FileProbes>;

/// Puts probes into the routes, and into the functions that they apply.
Probes probe_code(checked::Program& program, const Sources& sources, Tally& tally);

struct Share {
  std::size_t reached = 0;
  std::size_t all = 0;

  void add(bool is_reached) {
    reached += is_reached ? 1 : 0;
    ++all;
  }
  void operator+=(const Share& more) {
    reached += more.reached;
    all += more.all;
  }
};

struct Coverage {
  Share routines;
  Share lines;
  Share branches;
};

/// How often the most used code of a line ran.
std::uint64_t line_count(const Set<Tally::Way>& ways, const Tally& tally);
Coverage coverage_of(const FileProbes& file, const Tally& tally);

/// A tracefile for `genhtml`.
std::string lcov_text(const Probes& probes, const Tally& tally, const Sources& sources);

}  // namespace cambrian::strength
