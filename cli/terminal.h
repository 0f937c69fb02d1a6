#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "support/diagnostics.h"

namespace cambrian::cli {

enum class Tone : std::uint8_t { strong, faint, good, bad, caution };

/// Whether a stream is a terminal that wants colour and progress.
bool is_lively(std::FILE* stream);

/// Like `printable`, but it keeps the line breaks.
std::string printable_lines(std::string_view text);

/// Text for one stream, in colour if that suits it.
class Terminal {
 public:
  explicit Terminal(std::FILE* stream) : has_colour_(is_lively(stream)) {}

  [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
  /// `file:line:column`, the source line, and carets under the span.
  [[nodiscard]] std::string excerpt(const Sources& sources, Span span, Tone tone) const;
  [[nodiscard]] std::string diagnostic(const Sources& sources, const Diagnostic& found) const;

 private:
  bool has_colour_;
};

}  // namespace cambrian::cli
