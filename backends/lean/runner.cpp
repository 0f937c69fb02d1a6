#include "lean/runner.h"

#include "lean/cases.h"
#include "lean/modules.h"

namespace cambrian::lean {
namespace {

/// Nothing here is reasoned about, so Lean need not prepare for that.
constexpr std::string_view kOptions = R"(set_option genInjectivity false
set_option genSizeOf false
set_option compiler.extract_closed false
)";

/// Where Lean's compiler can see into `bind`, its time is cubic in the steps of a case.
constexpr std::string_view kOpaqueBind = R"(
@[noinline] def «and then» {α β : Type} (first : M α) (rest : α → M β) : M β := first >>= rest
local instance (priority := high) : _root_.Bind M := ⟨«and then»⟩

)";

}  // namespace

std::string generate_runner(const ir::Module& ir, const Sources& sources) {
  const Names names(ir);
  Extent extent;
  for (const ir::Test& test : ir.tests) {
    if (!test.is_fuzz) extent.add(ir, test);
  }
  Model model(ir, sources, names, std::move(extent));
  Writer out(2);
  std::string reports = "\n#eval do\n";
  for (std::size_t i = 0; i < ir.tests.size(); ++i) {
    const ir::Test& test = ir.tests[i];
    if (test.is_fuzz) continue;
    const std::string name = fmt::format("Scripts.«{}»", i);
    write_title(out, sources, test);
    CaseWriter(model, test, name, Tracing::on).write_concrete(out, test.script);
    reports += fmt::format("  report {} {}\n", i, name);
  }
  return module_header({"Cambrian.Trace"}, "Runs each concrete test, and prints its verdict.") +
         std::string{kOptions} +
         in_model(model.take_text() + std::string{kOpaqueBind} + out.text() + reports);
}

}  // namespace cambrian::lean
