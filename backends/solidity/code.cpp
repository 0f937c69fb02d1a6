#include "solidity/code.h"

#include "solidity/unit.h"
#include "support/text.h"

namespace cambrian::solidity {

Code Code::dot(std::string_view name) const {
  return {.text = fmt::format("{}.{}", within(Binding::atom), name), .depth = depth};
}

Code Code::at(const Code& key) const {
  return {.text = fmt::format("{}[{}]", within(Binding::atom), key.text),
          .depth = std::max(depth, key.depth + 1)};
}

Code Code::as(std::string_view type) const {
  return {.text = fmt::format("{}({})", type, text), .depth = depth};
}

std::vector<std::string> texts(const Codes& codes) {
  return map_each(codes, [](const Code& code) { return code.text; });
}

Codes with_first(Code first, const Codes& rest) {
  Codes all{std::move(first)};
  append(all, rest);
  return all;
}

Code call(std::string_view name, const Codes& arguments) {
  // An external call keeps an address, a selector and a value below its arguments.
  constexpr unsigned kBelowArguments = 3;
  Code code{.text = fit(name, texts(arguments)), .depth = kBelowArguments};
  for (unsigned i = 0; i < arguments.size(); ++i)
    code.depth = std::max(code.depth, kBelowArguments + i + arguments[i].depth);
  return code;
}

Code construct(std::string_view type, const Codes& fields, const std::vector<std::string>& names) {
  std::vector<std::string> items = texts(fields);
  for (std::size_t i = 0; i < names.size(); ++i)
    items[i] = fmt::format("{}: {}", names[i], items[i]);
  Code code{.text = fit(type, items)};
  if (!names.empty()) {
    code.text.insert(type.size() + 1, "{");
    code.text.insert(code.text.size() - 1, "}");
  }
  // Each field is stored as soon as it is computed.
  for (const Code& field : fields) code.depth = std::max(code.depth, field.depth + 2);
  return code;
}

Code comparison(const Code& left, std::string_view relation, const Code& right) {
  return {.text = fmt::format("{} {} {}", left.within(Binding::sum), relation,
                              right.within(Binding::sum)),
          .binding = Binding::comparison,
          .depth = std::max(left.depth, right.depth) + 1};
}

}  // namespace cambrian::solidity
