#pragma once

#include <yaml-cpp/yaml.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace cambrian::project {

/// A value in a YAML file. Each way of reading it reports a located error if it does not fit.
class YamlValue {
 public:
  struct Document {
    const SourceFile& source;
    FileId file;
    Diagnostics& diagnostics;
    mutable std::size_t bytes_read = 0;  ///< An alias counts each time that it is followed.
  };
  struct Key {
    std::string_view name;
    std::function<void(const YamlValue&)> read;
  };

  /// Throws a YAML::Exception once aliases have expanded too far.
  YamlValue(const Document& document, const YAML::Node& node, std::string path, Span key_span);

  /// Reads a mapping, and warns of keys that are not in `keys`.
  void read_keys(const std::vector<Key>& keys) const;
  void for_each_entry(const std::function<void(const std::string&, const YamlValue&)>& visit) const;
  void for_each_item(const std::function<void(const YamlValue&)>& visit) const;
  [[nodiscard]] std::optional<std::string> text() const;
  [[nodiscard]] std::optional<bool> flag() const;
  [[nodiscard]] std::optional<std::uint64_t> number(std::uint64_t least, std::uint64_t most) const;

  void wrong(std::string_view expected) const;
  void ignore() const;
  [[nodiscard]] Span span() const;

 private:
  const Document& document_;
  YAML::Node node_;
  std::string path_;  ///< Such as `fuzz.runs`.
  Span key_span_;
};

/// The span of the word at a position that yaml-cpp reports.
/// Reports an error if there is a second one. Throws a YAML::Exception.
YAML::Node load_document(const YamlValue::Document& document);

Span span_at(const YamlValue::Document& document, const YAML::Mark& mark);

}  // namespace cambrian::project
