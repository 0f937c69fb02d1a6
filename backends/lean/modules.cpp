#include "lean/modules.h"

#include "support/text.h"

namespace cambrian::lean {
namespace {

constexpr std::string_view kOptions = R"(set_option autoImplicit false
set_option linter.all false
set_option maxHeartbeats 0
set_option maxRecDepth 65536
set_option synthInstance.maxHeartbeats 0
set_option synthInstance.maxSize 100000000
open Cambrian)";

}  // namespace

std::string module_header(const std::vector<std::string>& imports, std::string_view purpose) {
  std::string text = fmt::format("-- {}\n", kBanner);
  for (const std::string& name : imports) text += fmt::format("import {}\n", name);
  return fmt::format("{}\n/-! {} -/\n{}\n", text, purpose, kOptions);
}

std::string in_model(std::string_view definitions) {
  return fmt::format("\nnamespace Model\n\n{}\n\nend Model\n", trim(definitions));
}

void write_title(Writer& out, const Sources& sources, const ir::Case& test) {
  out.gap();
  out.line("-- {}", printable(fmt::format("\"{}\" ({})", test.title, sources.place(test.span))));
}

}  // namespace cambrian::lean
