#include "search/saved_failures.h"

#include "support/files.h"
#include "support/text.h"

namespace cambrian::search {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFormatLine = "cambrian failures, format 1";
constexpr std::string_view kIntroduction =
    "# Counterexamples that `cambrian test` replays before it draws new cases. Commit this file.\n"
    "# Delete an entry once you no longer want it.\n";
constexpr std::string_view kHeading = "failure ";
constexpr std::string_view kMove = "step ";

/// Reads `failure Jar "a tip is kept"`.
std::optional<SavedFailure> read_heading(std::string_view line, Span span) {
  const auto open = line.find('"');
  if (!line.starts_with(kHeading) || !line.ends_with('"') || open + 1 == line.size())
    return std::nullopt;
  const std::string_view entity = trim(line.substr(kHeading.size(), open - kHeading.size()));
  return SavedFailure{.span = span,
                      .heading = fmt::format("{}{} {}", kHeading, entity, line.substr(open))};
}

void demand_known_format(const fs::path& file, std::string_view text) {
  if (trim(text).empty() || trim(split(trim(text), "\n")[0]) == kFormatLine) return;
  throw JobError(
      fmt::format("{} does not begin with `{}`. If a newer cambrian wrote it, upgrade; otherwise "
                  "repair or move it, "
                  "or pass --no-regressions",
                  file.string(), kFormatLine));
}

/// Actions that share a name are told apart as `board` and `board #2`.
std::vector<std::string> action_labels(const ir::Test& test) {
  Map<std::string, unsigned> uses;
  return map_each(test.actions, [&](const ir::Action& action) {
    const unsigned use = ++uses[action.name];
    return use == 1 ? action.name : fmt::format("{} #{}", action.name, use);
  });
}

std::optional<ir::Inputs> read_inputs(const ir::Module& ir, const std::vector<ir::Input>& wanted,
                                      const NamedValues& values, std::string& misfit) {
  ir::Inputs inputs;
  for (const auto& [name, text] : values) {
    if (std::ranges::find(wanted, name, &ir::Input::name) != wanted.end()) continue;
    misfit = fmt::format("the test has no input `{}`", name);
    return std::nullopt;
  }
  for (const ir::Input& input : wanted) {
    const auto given =
        std::ranges::find(values, input.name, &std::pair<std::string, std::string>::first);
    if (given == values.end()) {
      misfit = fmt::format("it has no value for `{}`", input.name);
      return std::nullopt;
    }
    const ir::TypeId type = ir[input.local].type;
    std::optional<ir::Value> value = ir::parse_value(ir, type, given->second);
    if (!value) {
      misfit = fmt::format("its value for `{}` is not a `{}`", input.name, ir.type_name(type));
      return std::nullopt;
    }
    inputs.push_back(std::move(*value));
  }
  return inputs;
}

}  // namespace

std::optional<ir::Example> SavedFailure::example_for(const ir::Module& ir, const ir::Test& test,
                                                     std::string& misfit) const {
  std::optional<ir::Inputs> inputs = read_inputs(ir, test.inputs, values, misfit);
  if (!inputs) return std::nullopt;
  ir::Example example{.inputs = std::move(*inputs)};
  const std::vector<std::string> labels = action_labels(test);
  for (const SavedMove& move : moves) {
    const auto action =
        static_cast<std::size_t>(std::ranges::find(labels, move.action) - labels.begin());
    if (action == labels.size()) {
      misfit = fmt::format("the test has no action `{}`", move.action);
      return std::nullopt;
    }
    inputs = read_inputs(ir, test.actions[action].inputs, move.values, misfit);
    if (!inputs) return std::nullopt;
    example.moves.push_back({.action = action, .inputs = std::move(*inputs)});
  }
  return example;
}

std::vector<SavedFailure> read_saved_failures(const fs::path& file, Sources& sources,
                                              Diagnostics& diagnostics) {
  std::vector<SavedFailure> failures;
  if (!fs::exists(file)) return failures;
  const FileId id =
      sources.add(SourceFile(file.string(), file.filename().string(), read_file(file)));
  const std::string_view text = sources[id].text();
  demand_known_format(file, text);
  bool is_in_entry = false;
  for (const std::string_view untrimmed : split(text, "\n")) {
    const std::string_view line = trim(untrimmed);
    if (line.empty() || line.starts_with('#') || line == kFormatLine) continue;
    const auto begin = static_cast<std::uint32_t>(line.data() - text.data());
    const Span span{
        .file = id, .begin = begin, .end = begin + static_cast<std::uint32_t>(line.size())};
    const auto equals = line.find('=');
    if (std::optional<SavedFailure> heading = read_heading(line, span)) {
      failures.push_back(std::move(*heading));
      is_in_entry = true;
    } else if (is_in_entry && equals != std::string_view::npos && equals > 0) {
      SavedFailure& entry = failures.back();
      (entry.moves.empty() ? entry.values : entry.moves.back().values)
          .emplace_back(trim(line.substr(0, equals)), trim(line.substr(equals + 1)));
    } else if (is_in_entry && line.starts_with(kMove)) {
      failures.back().moves.push_back({.action = std::string{trim(line.substr(kMove.size()))}});
    } else {
      diagnostics.warning("W26", span,
                          "this line of the saved failures cannot be read, and is kept as it is");
      is_in_entry = false;
    }
  }
  return failures;
}

std::string saved_heading(const ir::Module& ir, const ir::Test& test) {
  return fmt::format("{}{} \"{}\"", kHeading, ir[test.subject].name, printable(test.title));
}

std::string saved_entry(const ir::Module& ir, const ir::Test& test, const ir::Example& example) {
  std::string text = saved_heading(ir, test) + "\n";
  for (const auto& [name, value] : ir::named_inputs(ir, test.inputs, example.inputs))
    text += fmt::format("  {} = {}\n", name, value);
  const std::vector<std::string> labels = action_labels(test);
  for (const ir::Move& move : example.moves) {
    text += fmt::format("  {}{}\n", kMove, labels[move.action]);
    const std::vector<ir::Input>& inputs = test.actions[move.action].inputs;
    for (const auto& [name, value] : ir::named_inputs(ir, inputs, move.inputs))
      text += fmt::format("    {} = {}\n", name, value);
  }
  return text;
}

void save_failures(const fs::path& file, const std::vector<std::string>& entries) {
  if (entries.empty()) return;
  // Through a link, it is the file behind the link that changes.
  const fs::path target = fs::weakly_canonical(fs::absolute(file));
  const FolderLock lock(target.parent_path());
  const std::string before = fs::exists(target) ? read_file(target) : "";
  std::string known{SourceFile("", "", before).text()};
  demand_known_format(file, known);
  std::string added = trim(known).empty() ? fmt::format("{}\n{}", kFormatLine, kIntroduction) : "";
  if (!known.empty() && !known.ends_with('\n')) added.insert(0, "\n");
  known += "\n\n";
  bool has_news = false;
  for (const std::string& entry : entries) {
    // The empty line after it tells an entry from one that has more values.
    if (known.find(entry + "\n") != std::string::npos) continue;
    has_news = true;
    added += "\n" + entry;
    known += entry + "\n";
  }
  const bool uses_crlf = before.find("\r\n") != std::string::npos;
  if (has_news) replace_file(file, before + (uses_crlf ? replace_all(added, "\n", "\r\n") : added));
}

}  // namespace cambrian::search
