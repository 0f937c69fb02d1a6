#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

namespace cambrian {

/// Builds indented text, a line at a time.
class Writer {
 public:
  /// Indents what is written while it lives, and then writes its closing line.
  class [[nodiscard]] Block {
   public:
    Block(Writer& out, std::string_view closer) : out_(out), closer_(closer) { ++out_.depth_; }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    Block(Block&&) = delete;
    Block& operator=(Block&&) = delete;
    ~Block();

   private:
    Writer& out_;
    std::string_view closer_;
  };

  explicit Writer(unsigned indent_width = 4) : indent_width_(indent_width) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    lines(fmt::format(format, std::forward<Args>(args)...));
  }
  /// Writes `header {`, and the closing brace when the result goes out of scope.
  template <class... Args>
  Block block(fmt::format_string<Args...> header, Args&&... args) {
    lines(fmt::format(header, std::forward<Args>(args)...) + " {");
    return {*this, "}"};
  }
  Block indented() { return {*this, ""}; }
  /// Writes each line of `text` at the current indentation.
  void lines(std::string_view text);
  /// Writes a line one level out, such as `} else {`.
  void between(std::string_view text);
  /// Asks for one empty line before the next, unless that starts or ends a block.
  void gap() { gap_ = true; }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  unsigned indent_width_;
  unsigned depth_ = 0;
  bool gap_ = false;
};

}  // namespace cambrian
