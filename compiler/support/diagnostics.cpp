#include "support/diagnostics.h"

#include <algorithm>
#include <tuple>

#include "support/text.h"

namespace cambrian {

void Diagnostic::suggest(std::string_view word, std::span<const std::string_view> candidates) {
  if (const auto found = nearest(word, candidates)) help(fmt::format("did you mean `{}`?", *found));
}

Diagnostic& Diagnostics::add(Code code, Severity severity, Span span, std::string message) {
  if (severity == Severity::error) ++error_count_;
  all_.push_back(
      {.code = code.text, .severity = severity, .span = span, .message = std::move(message)});
  return all_.back();
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  const auto key = [](const Diagnostic& d) {
    return std::tie(d.span.file, d.span.begin, d.code, d.message);
  };
  std::vector<Diagnostic> result = all_;
  std::ranges::sort(result, {}, key);
  result.erase(std::ranges::unique(result, {}, key).begin(), result.end());
  return result;
}

std::string_view to_string(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

bool check_encoding(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  const std::optional<std::size_t> invalid = find_invalid_utf8(sources[file].text());
  if (!invalid) return true;
  const auto offset = static_cast<std::uint32_t>(*invalid);
  diagnostics.error("V72", {.file = file, .begin = offset, .end = offset}, "this is not UTF-8 text")
      .help("save the file with the UTF-8 encoding");
  return false;
}

}  // namespace cambrian
