#include "lean/project.h"

#include "lean/code.h"
#include "lean/modules.h"
#include "lean/prelude.h"
#include "lean/statements.h"
#include "support/toml.h"

namespace cambrian::lean {
namespace {

constexpr std::string_view kTargets = R"(defaultTargets = ["Model", "Spec", "Theorems"]
moreLeanArgs = ["--tstack=262144"]

[[lean_lib]]
name = "Cambrian"
globs = ["Cambrian.+"]

[[lean_lib]]
name = "Model"

[[lean_lib]]
name = "Spec"

[[lean_lib]]
name = "Theorems"
)";

std::string theorems_module(const Model& model, bool tries_proofs) {
  Writer out(2);
  for (std::size_t i = 0; i < model.ir.theorems.size(); ++i) {
    const TheoremNames& names = model.names.theorem(i);
    write_title(out, model.sources, model.ir.theorems[i]);
    out.line("theorem {} :\n    Model.{} := by", names.theorem, names.claim);
    const auto proof = out.indented();
    tries_proofs ? out.line("or_sorry {}", tactic_for(model.ir, model.ir.theorems[i]))
                 : out.line("sorry");
  }
  std::vector<std::string> imports{"Spec"};
  if (tries_proofs) imports.insert(imports.begin(), "Cambrian.Tactic");
  return module_header(
             imports,
             "One theorem for each claim. A `sorry` warning marks one that is not proved.") +
         "\n" + out.text();
}

}  // namespace

std::vector<OutputFile> generate(const ir::Module& ir, const Sources& sources,
                                 const Settings& settings) {
  const bool tries_proofs = settings.lean.proof_helpers;
  const Names names(ir);
  Extent extent;
  extent.add_program(ir);
  for (const ir::Theorem& theorem : ir.theorems) extent.add(ir, theorem);
  Model model(ir, sources, names, std::move(extent));
  define_program(model);
  Writer spec(2);
  for (std::size_t i = 0; i < ir.theorems.size(); ++i)
    write_statement(spec, model, i, tries_proofs);

  const std::string name = toml_string(settings.name.empty() ? "project" : settings.name);
  std::vector<OutputFile> files{
      {"lakefile.toml", fmt::format("# {}\nname = {}\n{}", kBanner, name, kTargets)},
      {"lean-toolchain", settings.lean.toolchain + "\n"},
      {"Model.lean",
       module_header({"Cambrian.Case"}, "The program, with the EVM's checked arithmetic.") +
           in_model(model.take_text())},
      {"Spec.lean",
       module_header({"Model"}, "Each test, property and invariant as a case, and its claim.") +
           in_model(spec.text())},
      {"Theorems.lean", theorems_module(model, tries_proofs)}};
  append(files, prelude_files(tries_proofs ? Prelude::proofs : Prelude::model));
  return files;
}

}  // namespace cambrian::lean
