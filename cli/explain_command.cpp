#include <regex>

#include "cli/commands.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::cli {
namespace {

constexpr std::string_view kRules =
#include "diagnostics.md.inc"
    ;
constexpr std::string_view kMistakes =
#include "mistakes.md.inc"
    ;

/// What follows the first `start`, up to the next `end`. Empty if there is no `start`.
std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const std::size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find(end));
}

void write_side(Writer& out, std::string_view diff, char sign) {
  const auto body = out.indented();
  for (const std::string_view line : split(diff, "\n")) {
    if (line.starts_with(' ') || line.starts_with(sign)) out.lines(line.substr(1));
  }
}

}  // namespace

void run_explain(Report& report) {
  const std::string code = capitalized(*report.options.argument);
  if (!contains(kDiagnosticCodes, code)) {
    throw JobError(
        fmt::format("`{}` is no diagnostic's code; codes look like T20", printable(code)));
  }
  const std::string_view row = between(kRules, fmt::format("\n| {} |", code), " |\n");
  const std::string rule{trim(row.substr(row.find('|') + 1))};
  const std::string_view section = between(kMistakes, fmt::format("\n## {}\n", code), "\n## ");
  const std::string_view file = between(section, "In `", "`");
  const std::string_view diff = between(section, "```diff\n", "```");
  Writer out;
  out.line("{}[{}]: {}", row.starts_with(" W") ? "warning" : "error", code,
           std::regex_replace(rule, std::regex(R"(\[([^\]]*)\]\([^)]*\))"), "$1"));
  out.gap();
  out.line("Wrong{}:", file.empty() ? "" : fmt::format(", in {}", file));
  write_side(out, diff, '-');
  out.gap();
  out.lines("Right:");
  write_side(out, diff, '+');
  if (diff.find("Jar") != std::string_view::npos && file.empty()) {
    out.gap();
    out.lines("Both are about this entity:");
    const auto body = out.indented();
    out.lines(between(kMistakes, "```cambrian\n", "\n\n"));
  }
  report.text = out.text();
}

}  // namespace cambrian::cli
