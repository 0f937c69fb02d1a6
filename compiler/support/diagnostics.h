#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/diagnostic_codes.h"
#include "support/source.h"

namespace cambrian {

enum class Severity : std::uint8_t { warning, error };

struct Diagnostic {
  std::string_view code;
  Severity severity = Severity::error;
  Span span;
  std::string message;
  std::string fix;

  void help(std::string text) { fix = std::move(text); }
  /// Offers the candidate nearest to `word` as the fix, if one is close.
  void suggest(std::string_view word, std::span<const std::string_view> candidates);
};

class Diagnostics {
 public:
  template <class... Args>
  Diagnostic& error(Code code, Span span, fmt::format_string<Args...> text, Args&&... args) {
    return add(code, Severity::error, span, fmt::format(text, std::forward<Args>(args)...));
  }
  template <class... Args>
  Diagnostic& warning(Code code, Span span, fmt::format_string<Args...> text, Args&&... args) {
    return add(code, Severity::warning, span, fmt::format(text, std::forward<Args>(args)...));
  }
  /// The result is valid until the next diagnostic is added.
  Diagnostic& add(Code code, Severity severity, Span span, std::string message);

  [[nodiscard]] std::size_t error_count() const { return error_count_; }
  [[nodiscard]] bool has_errors() const { return error_count_ > 0; }
  /// In source order, without repeats.
  [[nodiscard]] std::vector<Diagnostic> sorted() const;

 private:
  std::vector<Diagnostic> all_;
  std::size_t error_count_ = 0;
};

std::string_view to_string(Severity severity);

/// Reports an error, and returns false, if the file is not UTF-8.
bool check_encoding(const Sources& sources, FileId file, Diagnostics& diagnostics);

}  // namespace cambrian
