#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/containers.h"

namespace cambrian {

enum class FileId : std::uint32_t {};

/// A range of bytes in one source file.
struct Span {
  FileId file{};
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool operator==(const Span&) const = default;
  [[nodiscard]] Span to(Span last) const { return {.file = file, .begin = begin, .end = last.end}; }
};

/// Both count from 1. Columns count characters, not bytes.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

class SourceFile {
 public:
  /// Drops a byte-order mark and turns every line ending into `\n`.
  SourceFile(std::string path, std::string name, std::string_view contents);

  /// For people: as given, or relative to the current directory.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// For generated code: relative to the project, wherever the compiler runs.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::uint32_t line_of(std::uint32_t offset) const;
  [[nodiscard]] Position position(std::uint32_t offset) const;
  /// The text of a line, without its ending.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;

 private:
  std::string path_;
  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

class Sources : public Store<FileId, SourceFile> {
 public:
  [[nodiscard]] std::string_view text(Span span) const;
  [[nodiscard]] std::uint32_t line(Span span) const;
  /// `Jar.cam:12`, with the file's name in the project.
  [[nodiscard]] std::string place(Span span) const;
  /// The text of `span` on one line, shortened if it is long.
  [[nodiscard]] std::string excerpt(Span span) const;
  /// The `//` lines above the declaration that `span` names, unless it starts inside another.
  [[nodiscard]] std::vector<std::string_view> comment_above(Span span) const;
};

}  // namespace cambrian
