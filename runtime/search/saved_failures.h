#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ir/verdict.h"
#include "support/diagnostics.h"

/// The file of counterexamples that are replayed first on every run. It holds named values, so it
/// survives edits to the source. Entries are only ever appended: removing one is up to the user.
namespace cambrian::search {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

struct SavedMove {
  std::string action;
  NamedValues values;
};

struct SavedFailure {
  Span span;  ///< Of its heading.
  std::string heading;
  NamedValues values;
  std::vector<SavedMove> moves;

  /// It as an example for the test. If it is none, it says why in `misfit`.
  std::optional<ir::Example> example_for(const ir::Module& ir, const ir::Test& test,
                                         std::string& misfit) const;
};

/// Empty if there is no such file. A line that cannot be read draws a warning. Throws a JobError if
/// the file is not in a format that this version knows.
std::vector<SavedFailure> read_saved_failures(const std::filesystem::path& file, Sources& sources,
                                              Diagnostics& diagnostics);

/// The first line of a test's entries.
std::string saved_heading(const ir::Module& ir, const ir::Test& test);
/// The text of one entry.
std::string saved_entry(const ir::Module& ir, const ir::Test& test, const ir::Example& example);

/// Appends the entries that the file lacks, at once, even while another run does the same.
void save_failures(const std::filesystem::path& file, const std::vector<std::string>& entries);

}  // namespace cambrian::search
