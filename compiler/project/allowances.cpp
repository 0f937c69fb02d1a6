#include "project/allowances.h"

#include "support/text.h"

namespace cambrian::project {
namespace {

constexpr std::string_view kDirective = "// cambrian: allow ";

/// The end of the declaration that begins after `offset`.
std::uint32_t end_of_next(const SourceFile& file, std::uint32_t offset) {
  const std::string_view text = file.text();
  std::optional<std::size_t> indentation;
  for (std::size_t start = offset; start < text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    const std::string_view code = trim(line);
    const bool is_attribute = code.starts_with("#[") && code.ends_with(']');
    if (!code.empty() && !code.starts_with("//") && (indentation || !is_attribute)) {
      const std::size_t depth = line.find_first_not_of(" \t");
      const bool is_bracket = contains(std::string_view{"{}[])"}, code[0]);
      if (indentation && depth < *indentation + (is_bracket ? 0 : 1)) {
        return static_cast<std::uint32_t>(start);
      }
      if (!indentation) indentation = depth;
    }
    start += line.size() + 1;
  }
  return static_cast<std::uint32_t>(text.size());
}

}  // namespace

void read_allowances(const Sources& sources, FileId id, std::vector<Allowance>& out,
                     Diagnostics& diagnostics) {
  const SourceFile& file = sources[id];
  const std::string_view text = file.text();
  const auto offset = [&](const char* at) { return static_cast<std::uint32_t>(at - text.data()); };
  for (std::size_t at = text.find(kDirective); at != std::string_view::npos;
       at = text.find(kDirective, at + 1)) {
    const std::string_view line = trim(file.line(file.line_of(static_cast<std::uint32_t>(at))));
    if (offset(line.data()) != at || !line.starts_with(kDirective)) continue;
    const std::uint32_t end = offset(line.data() + line.size());
    const Span within{.file = id, .begin = end, .end = end_of_next(file, end)};
    for (const std::string_view part : split(line.substr(kDirective.size()), ",")) {
      const std::string_view code = trim(part);
      if (contains(kDiagnosticCodes, code)) {
        out.push_back({.code = std::string{code}, .within = within});
        continue;
      }
      diagnostics
          .warning("W23", {id, offset(part.data()), offset(part.data() + part.size())},
                   "`{}` is no diagnostic's code", printable(code))
          .help("give the code in the brackets of the warning, such as W2");
    }
  }
}

bool is_allowed(const std::vector<Allowance>& allowances, const Diagnostic& found) {
  const auto covers = [&](const Allowance& allowance) {
    const std::optional<Span>& within = allowance.within;
    return allowance.code == found.code &&
           (!within || (within->file == found.span.file && within->begin <= found.span.begin &&
                        found.span.begin < within->end));
  };
  return found.severity == Severity::warning && std::ranges::any_of(allowances, covers);
}

}  // namespace cambrian::project
