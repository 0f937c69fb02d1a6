#include "strength/coverage.h"

#include <filesystem>

#include "support/writer.h"

namespace cambrian::strength {

std::uint64_t line_count(const Set<Tally::Way>& ways, const Tally& tally) {
  std::uint64_t most = 0;
  for (const Tally::Way way : ways) most = std::max(most, tally[way]);
  return most;
}

Coverage coverage_of(const FileProbes& file, const Tally& tally) {
  Coverage found;
  for (const FileProbes::Entry& entry : file.entries) found.routines.add(tally[entry.way] > 0);
  for (const auto& [line, ways] : file.lines) found.lines.add(line_count(ways, tally) > 0);
  for (const FileProbes::Fork& fork : file.forks) {
    for (const Tally::Way way : {0, 1}) found.branches.add(tally[fork.when_false + way] > 0);
  }
  return found;
}

std::string lcov_text(const Probes& probes, const Tally& tally, const Sources& sources) {
  Writer out(0);
  for (const auto& [id, file] : probes) {
    const Coverage total = coverage_of(file, tally);
    out.line("SF:{}", std::filesystem::absolute(sources[id].path()).lexically_normal().string());
    Set<std::string> names;
    for (const FileProbes::Entry& entry : file.entries) {
      // Two libraries may each have a function of one name.
      const std::string name = names.insert(entry.name).second
                                   ? entry.name
                                   : fmt::format("{}@{}", entry.name, entry.line);
      out.line("FN:{},{}", entry.line, name);
      out.line("FNDA:{},{}", tally[entry.way], name);
    }
    out.line("FNF:{}", total.routines.all);
    out.line("FNH:{}", total.routines.reached);
    for (std::size_t block = 0; block < file.forks.size(); ++block) {
      const auto [line, when_false] = file.forks[block];
      const bool has_run = tally[when_false] + tally[when_false + 1] > 0;
      for (const Tally::Way branch : {0, 1}) {
        out.line("BRDA:{},{},{},{}", line, block, branch,
                 has_run ? fmt::to_string(tally[when_false + 1 - branch]) : "-");
      }
    }
    out.line("BRF:{}", total.branches.all);
    out.line("BRH:{}", total.branches.reached);
    for (const auto& [line, ways] : file.lines) out.line("DA:{},{}", line, line_count(ways, tally));
    out.line("LF:{}", total.lines.all);
    out.line("LH:{}", total.lines.reached);
    out.line("end_of_record");
  }
  return out.text();
}

}  // namespace cambrian::strength
