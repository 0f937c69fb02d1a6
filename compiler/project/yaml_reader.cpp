#include "project/yaml_reader.h"

#include <yaml-cpp/eventhandler.h>

#include <sstream>

#include "support/text.h"
#include "support/word.h"

namespace cambrian::project {
namespace {

/// Notes where a document begins, and whether it holds anything.
class Outline final : public YAML::EventHandler {
 public:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark mark) override { start = mark; }
  void OnDocumentEnd() override {}
  void OnNull(Mark /*at*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(Mark at, YAML::anchor_t /*anchor*/) override { note(at); }
  void OnScalar(Mark at, Text /*tag*/, YAML::anchor_t /*anchor*/, Text /*value*/) override {
    note(at);
  }
  void OnSequenceStart(Mark at, Text /*tag*/, YAML::anchor_t /*anchor*/, Style /*style*/) override {
    note(at);
  }
  void OnSequenceEnd() override {}
  void OnMapStart(Mark at, Text /*tag*/, YAML::anchor_t /*anchor*/, Style /*style*/) override {
    note(at);
  }
  void OnMapEnd() override {}

  YAML::Mark start;
  std::optional<YAML::Mark> content;

 private:
  void note(Mark at) { content = content.value_or(at); }
};

}  // namespace

// `YAML::LoadAll` would find empty documents without end at a stray comma.
YAML::Node load_document(const YamlValue::Document& document) {
  const std::string text{document.source.text()};
  std::istringstream in(text);
  YAML::Parser parser(in);
  Outline first;
  Outline second;
  Outline third;
  if (parser.HandleNextDocument(first) && parser.HandleNextDocument(second) &&
      (second.content || parser.HandleNextDocument(third))) {
    document.diagnostics.error("F8", span_at(document, second.content.value_or(second.start)),
                               "a project file holds one YAML document");
  }
  return YAML::Load(text);
}

Span span_at(const YamlValue::Document& document, const YAML::Mark& mark) {
  const std::string_view text = document.source.text();
  auto begin = std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), text.size());
  // The library reads bytes, and may stop inside a character.
  while (begin < text.size() && !starts_character(text[begin])) --begin;
  const auto end = std::min(text.find_first_of(" \t\n:,]}", begin), text.size());
  return {.file = document.file,
          .begin = static_cast<std::uint32_t>(begin),
          .end = static_cast<std::uint32_t>(end)};
}

YamlValue::YamlValue(const Document& document, const YAML::Node& node, std::string path,
                     Span key_span)
    : document_(document), node_(node), path_(std::move(path)), key_span_(key_span) {
  constexpr std::size_t kMostMegabytes = 4;
  document.bytes_read += path_.size() + node.Scalar().size();
  if (document.bytes_read > kMostMegabytes << 20U) {
    throw YAML::Exception(
        node.Mark(), fmt::format("its keys and values expand to more than {} MiB", kMostMegabytes));
  }
}

Span YamlValue::span() const {
  return node_.IsNull() ? key_span_ : span_at(document_, node_.Mark());
}

void YamlValue::wrong(std::string_view expected) const {
  document_.diagnostics.error("F9", span(), "{} must be {}",
                              path_.empty() ? "a project file" : fmt::format("`{}`", path_),
                              expected);
}

void YamlValue::ignore() const {
  document_.diagnostics.warning("F7", key_span_, "`{}` is ignored", path_);
}

void YamlValue::for_each_entry(
    const std::function<void(const std::string&, const YamlValue&)>& visit) const {
  if (node_.IsNull()) return;
  if (!node_.IsMap()) {
    wrong("a mapping of keys to values");
    return;
  }
  Set<std::string> seen;
  for (const auto& entry : node_) {
    const std::string& key = entry.first.Scalar();
    const std::string path = path_.empty() ? key : fmt::format("{}.{}", path_, key);
    const Span where = span_at(document_, entry.first.Mark());
    if (seen.insert(key).second) {
      visit(key, YamlValue(document_, entry.second, path, where));
    } else {
      document_.diagnostics.error("F8", where, "`{}` is given twice", path);
    }
  }
}

void YamlValue::read_keys(const std::vector<Key>& keys) const {
  for_each_entry([&](const std::string& name, const YamlValue& value) {
    const auto key = std::ranges::find(keys, name, &Key::name);
    if (key != keys.end()) {
      key->read(value);
      return;
    }
    document_.diagnostics
        .warning("F7", value.key_span_, "the key `{}` is unknown, and ignored", value.path_)
        .suggest(name, map_each(keys, [](const Key& known) { return known.name; }));
  });
}

void YamlValue::for_each_item(const std::function<void(const YamlValue&)>& visit) const {
  if (node_.IsNull()) return;
  if (!node_.IsSequence()) {
    wrong("a list, such as `[a, b]`");
    return;
  }
  std::size_t index = 0;
  for (const auto& item : node_)
    visit(YamlValue(document_, item, fmt::format("{}[{}]", path_, index++), key_span_));
}

std::optional<std::string> YamlValue::text() const {
  if (node_.IsScalar() && !node_.Scalar().empty()) return node_.Scalar();
  wrong("text");
  return std::nullopt;
}

std::optional<bool> YamlValue::flag() const {
  if (bool value = false; YAML::convert<bool>::decode(node_, value)) return value;
  wrong("`true` or `false`");
  return std::nullopt;
}

std::optional<std::uint64_t> YamlValue::number(std::uint64_t least, std::uint64_t most) const {
  const std::string_view digits = node_.Scalar();
  const auto value =
      digits.starts_with("0x") ? Word::parse(digits.substr(2), 16) : Word::parse(digits, 10);
  if (value && *value >= least && *value <= most) return value->low();
  wrong(fmt::format("a whole number from {} to {}", least, most));
  return std::nullopt;
}

}  // namespace cambrian::project
