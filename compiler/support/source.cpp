#include "support/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace cambrian {

SourceFile::SourceFile(std::string path, std::string name, std::string_view contents)
    : path_(std::move(path)), name_(std::move(name)), line_starts_{0} {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (contents.starts_with(kByteOrderMark)) contents.remove_prefix(kByteOrderMark.size());
  text_ = replace_all(replace_all(contents, "\r\n", "\n"), "\r", "\n");
  for (auto at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
  }
}

std::uint32_t SourceFile::line_of(std::uint32_t offset) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(line_starts_, offset) -
                                    line_starts_.begin());
}

Position SourceFile::position(std::uint32_t offset) const {
  const std::uint32_t number = line_of(offset);
  const std::uint32_t start = line_starts_[number - 1];
  const std::size_t before = count_characters(text().substr(start, offset - start));
  return {.line = number, .column = static_cast<std::uint32_t>(before + 1)};
}

std::string_view SourceFile::line(std::uint32_t number) const {
  const std::string_view rest = text().substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

std::string_view Sources::text(Span span) const {
  return (*this)[span.file].text().substr(span.begin, span.end - span.begin);
}

std::uint32_t Sources::line(Span span) const { return (*this)[span.file].line_of(span.begin); }

std::string Sources::place(Span span) const {
  return fmt::format("{}:{}", (*this)[span.file].name(), line(span));
}

std::string Sources::excerpt(Span span) const {
  constexpr std::size_t kLongest = 80;
  std::string joined;
  for (const std::string_view part : split(text(span), "\n")) {
    if (!joined.empty()) joined += ' ';
    joined += trim(part);
  }
  const std::string_view kept = first_characters(joined, kLongest);
  return kept.size() == joined.size() ? joined : fmt::format("{}...", kept);
}

std::vector<std::string_view> Sources::comment_above(Span span) const {
  const SourceFile& file = (*this)[span.file];
  std::uint32_t number = line(span);
  std::vector<std::string_view> lines;
  const std::string_view own = file.line(number);
  if (own.substr(0, static_cast<std::size_t>(text(span).data() - own.data())).find('{') !=
      std::string_view::npos) {
    return lines;
  }
  while (number > 1 && trim(file.line(number - 1)).starts_with("#[")) --number;
  for (--number; number > 0 && trim(file.line(number)).starts_with("//"); --number) {
    const std::string_view comment = trim(file.line(number));
    lines.push_back(trim(comment.substr(std::min(comment.find_first_not_of('/'), comment.size()))));
  }
  std::ranges::reverse(lines);
  return lines;
}

}  // namespace cambrian
