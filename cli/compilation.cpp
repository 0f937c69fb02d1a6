#include "cli/compilation.h"

#include "check/check.h"
#include "lower/lower.h"
#include "project/load.h"
#include "strength/vacuity.h"

namespace cambrian::cli {
namespace {

using project::Target;

std::optional<Target> target_for(const Options& options, Purpose purpose,
                                 const project::Project& project) {
  if (purpose < Purpose::test) return options.target.value_or(project.target);
  if (options.engine == Engine::native) return std::nullopt;
  return options.engine == Engine::forge ? Target::evm : Target::lean;
}

}  // namespace

std::vector<Diagnostic> Compilation::shown_diagnostics() const {
  std::vector<Diagnostic> all = diagnostics.sorted();
  std::erase_if(all,
                [&](const Diagnostic& found) { return is_allowed(project.allowances, found); });
  return all;
}

void compile(const Options& options, Purpose purpose, Compilation& out) {
  Diagnostics& diagnostics = out.diagnostics;
  out.project = options.project_file
                    ? project::read_project(*options.project_file, out.sources, diagnostics)
                    : project::find_project(options.inputs, out.sources, diagnostics);
  out.target = target_for(options, purpose, out.project);
  if (options.output_dir) out.project.output_dir = *options.output_dir;
  if (out.project.arbitrary_addresses && out.target.value_or(out.project.target) == Target::evm) {
    diagnostics
        .error("F6", *out.project.arbitrary_addresses,
               "on the EVM, addresses are always deterministic")
        .help("remove `deterministic_addresses`");
  }
  if (diagnostics.has_errors()) return;

  const ast::Program syntax = project::load_program(out.project, out.sources, diagnostics);
  // Checking what is left after a syntax error would report what is only missing.
  if (diagnostics.has_errors()) return;

  checked::Program checked =
      check::check(syntax, out.sources,
                   {.has_project_file = out.project.has_file,
                    .targets_foundry = out.target == Target::evm,
                    .fail_on_revert = out.project.settings.invariant.fail_on_revert},
                   diagnostics);
  if (diagnostics.has_errors() || purpose == Purpose::check) return;
  checked.module.deployments_accept_value = out.project.settings.allow_constructor_payable;
  if (purpose >= Purpose::test) strength::warn_of_empty_claims(checked, diagnostics);
  if (purpose == Purpose::mutate) out.unlowered = checked;
  if (options.coverage_file || options.page_file) {
    out.probes = strength::probe_code(checked, out.sources, out.tally.emplace(checked.module));
  }
  out.ir = lower::lower(std::move(checked));
  if (purpose >= Purpose::test)
    strength::warn_of_unreached_routes(out.ir, out.sources, diagnostics);
}

}  // namespace cambrian::cli
