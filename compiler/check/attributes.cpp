#include "check/attributes.h"

#include "support/text.h"

namespace cambrian::check {
namespace {

/// Reports an argument that the attribute cannot take.
bool has_right_argument(Context& c, const ast::Attribute& attribute) {
  const std::string_view name = attribute.name.text;
  if (name == "tag" || name == "instantiates") {
    if (attribute.text) return true;
    c.diags.error("V84", attribute.span, "`{}` needs text", name)
        .help(fmt::format("write `#[{}(\"...\")]`", name));
  } else if (name == "runs" || name == "depth" || name == "seed") {
    const Word& largest = low_mask(name == "seed" ? 64 : 32);
    if (attribute.number && *attribute.number <= largest) return true;
    c.diags.error("V84", attribute.span, "`{}` needs a number up to {}", name, largest.decimal());
  } else {
    if (!attribute.text && !attribute.number) return true;
    c.diags.error("V84", attribute.span, "`{}` takes no argument", name);
  }
  return false;
}

}  // namespace

Attributes::Attributes(Context& c, const std::vector<ast::Attribute>& written,
                       std::initializer_list<std::string_view> known) {
  for (const ast::Attribute& attribute : written) {
    if (contains(known, attribute.name.text)) {
      if (has_right_argument(c, attribute)) accepted_.push_back(&attribute);
      continue;
    }
    Diagnostic& warning = c.diags.warning(
        "W23", attribute.name.span, "the attribute `{}` has no effect here", attribute.name.text);
    const auto quoted =
        map_each(known, [](std::string_view name) { return fmt::format("`{}`", name); });
    warning.help("this place takes " + join_alternatives(quoted));
    warning.suggest(attribute.name.text, known);
  }
}

const ast::Attribute* Attributes::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(accepted_.rbegin(), accepted_.rend(),
                           [&](const ast::Attribute* a) { return a->name.text == name; });
  return found == accepted_.rend() ? nullptr : *found;
}

std::optional<std::string> Attributes::text(std::string_view name) const {
  const ast::Attribute* const attribute = find(name);
  if (attribute == nullptr || !attribute->text) return std::nullopt;
  return std::string{attribute->text->text};
}

std::optional<std::uint32_t> Attributes::count(Context& c, std::string_view name) const {
  const ast::Attribute* const attribute = find(name);
  if (attribute == nullptr) return std::nullopt;
  if (attribute->number == Word{}) {
    c.diags.error("T55", attribute->span, "with no {}, nothing would be tested", name);
  }
  return static_cast<std::uint32_t>(attribute->number.value_or(0).low());
}

}  // namespace cambrian::check
