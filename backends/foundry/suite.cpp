#include "foundry/suite.h"

#include "foundry/support.h"
#include "foundry/values.h"
#include "ir/reach.h"
#include "ir/walk.h"
#include "solidity/contracts.h"
#include "solidity/dispatch.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::foundry {

std::string title_part(const ir::Test& test) { return solidity::identifier(test.title); }
std::string tag_part(const ir::Test& test) {
  return test.tag.empty() ? "" : '_' + solidity::identifier(test.tag);
}

Suite::Suite(const solidity::Program& program, std::string path, std::string contract)
    : ir_(program.ir),
      path_(std::move(path)),
      contract_(std::move(contract)),
      unit_(program, path_),
      instances_(unit_) {
  unit_.reserve(contract_);
  for (const std::string_view name : split(kInherited, " ")) unit_.reserve(std::string{name});
  unit_.import(kVmPath, "vm");
}

void Suite::begin(const Entry& entry) {
  instances_.instrument(entry.instrumented);
  const auto note = [&](const ir::Failure& failure) {
    if (failure.kind == ir::Failure::Kind::error) errors_.insert(ir_[failure.error].twin);
  };
  for (const ir::RouteId route : ir::reach_of(ir_, entry.test).routes) {
    ir::walk(ir_[route].body, [&](const ir::Stmt& stmt) {
      if (const auto* const require = stmt.as<ir::Require>()) note(require->failure);
      if (const auto* const fail = stmt.as<ir::Fail>()) note(fail->failure);
    });
  }
  for (const ir::Step& step : entry.test.steps) {
    if (const auto* const revert = step.as<ir::ExpectRevert>()) note(revert->failure);
  }
}

void Suite::write_origin(const ir::Test& test) {
  out_.gap();
  out_.line("// {}", solidity::comment(
                         fmt::format("\"{}\" ({})", test.title, unit_.sources().place(test.span))));
}

void Suite::write_opening(Body& body, const Entry& entry) {
  if (entry.instrumented.empty()) return;
  const std::string factory =
      unit_.import(solidity::kInstrumentedFactoryPath, std::string{solidity::kInstrumentedFactory});
  body.out().line("{}.etch(factory, type({}).runtimeCode);", unit_.import(kVmPath, "vm"), factory);
  if (entry.test.skips_from) body.out().line("{}(payable(factory)).skipFromClauses();", factory);
}

TestName Suite::name_of(std::string function) const {
  return {.suite = fmt::format("{}:{}", path_, contract_), .function = std::move(function)};
}

/// Lets a failure show the declared errors that the tests can meet.
void Suite::write_describe() {
  if (errors_.empty()) return;
  out_.gap();
  const solidity::Signature signature{.name = "describe",
                                      .parameters = {solidity::bytes_named("data")},
                                      .attributes = "internal pure override",
                                      .results = {unit_.variable("", ir::kString)}};
  write_function(out_, unit_, instances_, signature, [&](Body& body, const Codes& data) {
    for (const ir::SignalId id : errors_) {
      const std::vector<ir::Local> fields = solidity::fields_of(ir_[id]);
      const auto match =
          body.out().block("if (bytes4({}) == {}.selector)", data[0].text, unit_.declared(ir_[id]));
      const Code arguments =
          fields.empty() ? Code{} : call(unit_.import(kReportPath, "argumentsOf"), data);
      const Codes values = decode_arguments(body, ir_[id].name, fields, arguments, true);
      body.write_return(ir::kString, shown_list(body, ir_[id].name, fields, values));
    }
    body.write_return(ir::kString, call("super.describe", data));
  });
}

OutputFile Suite::finish(std::string_view base_path, const std::string& base) {
  instances_.write_functions(out_);
  write_describe();
  Writer file;
  {
    const auto block = file.block("contract {} is {}", contract_, unit_.import(base_path, base));
    file.lines(state_.text());
    file.gap();
    if (ir_.has_static_conflicts) file.lines("constructor() {\n    revertsMayBurnGas = true;\n}");
    file.gap();
    file.lines(out_.text());
  }
  instances_.write_probes(file);
  return unit_.finish(file.text());
}

}  // namespace cambrian::foundry
