#include "cli/terminal.h"

#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/text.h"

namespace cambrian::cli {
namespace {

std::string displayed(std::string_view text) { return printable(replace_all(text, "\t", "    ")); }

}  // namespace

std::string printable_lines(std::string_view text) {
  return join(map_each(split(text, "\n"), printable), "\n");
}

bool is_lively(std::FILE* stream) {
  const char* const refusal = std::getenv("NO_COLOR");
  return stream != nullptr && isatty(fileno(stream)) != 0 &&
         (refusal == nullptr || *refusal == '\0');
}

std::string Terminal::paint(Tone tone, std::string_view text) const {
  constexpr auto kCodes = std::to_array<std::string_view>({"1", "2", "1;32", "1;31", "1;33"});
  return has_colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes[index_of(tone)], text)
                     : std::string{text};
}

std::string Terminal::excerpt(const Sources& sources, Span span, Tone tone) const {
  // Of a very long line, only the part around the span is shown.
  constexpr std::size_t kContext = 100;
  const SourceFile& file = sources[span.file];
  const Position at = file.position(span.begin);
  const std::string_view line = file.line(at.line);
  const std::size_t hidden =
      at.column > kContext ? first_characters(line, at.column - kContext).size() : 0;
  const std::string_view head = first_characters(line, at.column - 1);
  const std::string_view rest = first_characters(line.substr(head.size()), kContext);
  const std::string before = (hidden > 0 ? "..." : "") + displayed(head.substr(hidden));
  const std::size_t width = count_characters(displayed(rest.substr(0, span.end - span.begin)));
  const std::string margin(fmt::to_string(at.line).size(), ' ');
  return fmt::format("{0}{1} {2}:{3}:{4}\n{5} {6}{7}{8}\n{9} {10}{11}\n", margin,
                     paint(Tone::faint, "-->"), printable(file.path()), at.line, at.column,
                     paint(Tone::faint, fmt::format("{} |", at.line)), before, displayed(rest),
                     head.size() + rest.size() < line.size() ? "..." : "",
                     paint(Tone::faint, margin + " |"), std::string(count_characters(before), ' '),
                     paint(tone, std::string(std::max<std::size_t>(width, 1), '^')));
}

std::string Terminal::diagnostic(const Sources& sources, const Diagnostic& found) const {
  const Tone tone = found.severity == Severity::error ? Tone::bad : Tone::caution;
  return fmt::format(
      "{}: {}\n{}{}", paint(tone, fmt::format("{}[{}]", to_string(found.severity), found.code)),
      paint(Tone::strong, printable(found.message)), excerpt(sources, found.span, tone),
      found.fix.empty()
          ? ""
          : fmt::format("{} {}\n", paint(Tone::strong, "help:"), printable(found.fix)));
}

}  // namespace cambrian::cli
