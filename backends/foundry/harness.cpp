#include "foundry/harness.h"

#include "foundry/config.h"
#include "foundry/steps.h"
#include "foundry/values.h"
#include "ir/walk.h"
#include "solidity/contracts.h"
#include "solidity/functions.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::foundry {
namespace {

using solidity::Body;
using solidity::Codes;
using solidity::quote;

/// What runtime/solidity/Harness.sol declares.
constexpr std::string_view kInherited =
    "STEP_NOTE INPUTS_NOTE factory subject explaining reverted revertData logsMatched setUp "
    "reported "
    "runAndReport enter noteInput transact mustSucceed deploy call attempt query currentChainId "
    "swapCode outcome expectAnyRevert expectRevert expectRevertNamed takeLogs expectLog describe";

std::string function_name(const ir::Test& test) {
  std::string name = test.is_fuzz ? "testFuzz_" : "test_";
  for (const char c : test.tag.empty() ? test.title : fmt::format("{}_{}", test.title, test.tag)) {
    if (starts_character(c)) name += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
  }
  return name;
}

class HarnessWriter {
 public:
  HarnessWriter(const solidity::Program& program, ir::EntityId entity, const Settings& settings)
      : ir_(program.ir),
        entity_(entity),
        settings_(settings),
        path_(fmt::format("test/{}.t.sol", ir_[entity].name)),
        unit_(program, path_),
        subject_(unit_, entity) {}

  OutputFile run(const std::vector<HarnessTest>& tests) {
    const std::string contract = ir_[entity_].name + "Test";
    unit_.reserve(contract);
    for (const std::string_view name : split(kInherited, " ")) unit_.reserve(std::string{name});
    unit_.import(kVmPath, "vm");
    for (const HarnessTest& entry : tests) {
      *entry.name = {.suite = fmt::format("{}:{}", path_, contract),
                     .function = unit_.claim(function_name(*entry.test))};
    }
    {
      const auto block =
          out_.block("contract {} is {}", contract, unit_.import(kHarnessPath, "Harness"));
      for (const HarnessTest& entry : tests) write_test(entry);
      subject_.write_readers(out_);
      write_describe();
    }
    subject_.write_probe(out_);
    return unit_.finish(out_.text());
  }

 private:
  void write_test(const HarnessTest& entry) {
    const ir::Test& test = *entry.test;
    for (const ir::Step& step : test.steps) {
      if (const auto* const revert = step.as<ir::ExpectRevert>())
        expected_.push_back(&revert->failure);
    }
    out_.gap();
    out_.line("// {}", solidity::comment(fmt::format("\"{}\" ({})", test.title,
                                                     unit_.sources().place(test.span))));
    if (test.is_fuzz && test.runs) {
      out_.line("/// forge-config: default.fuzz.runs = {}", *test.runs);
      out_.line("/// forge-config: default.fuzz.max_test_rejects = {}",
                rejection_limit(settings_, *test.runs));
    }
    if (test.is_fuzz && test.seed) {
      out_.line("/// forge-config: default.fuzz.seed = {}", seed_text(*test.seed));
    }
    const solidity::Signature signature{
        .name = entry.name->function,
        .parameters =
            map_each(test.inputs,
                     [&](const ir::Input& input) { return fuzz_parameter(unit_, input.local); }),
        .attributes = "public reported",
        .takes_struct = test.inputs.size() > Body::kMostArguments,
        .struct_prefix = "Case"};
    write_function(out_, unit_, subject_, signature, [&](Body& body, const Codes& parameters) {
      if (entry.is_instrumented) instrument(body, test);
      write_steps(body, subject_, test, parameters);
    });
  }

  void instrument(Body& body, const ir::Test& test) {
    const std::string factory = unit_.import(solidity::kInstrumentedFactoryPath,
                                             std::string{solidity::kInstrumentedFactory});
    body.out().line("{}.etch(factory, type({}).runtimeCode);", unit_.import(kVmPath, "vm"),
                    factory);
    if (test.skips_from) body.out().line("{}(payable(factory)).skipFromClauses();", factory);
  }

  /// Lets a failure show the declared errors that the subject throws or a test expects.
  void write_describe() {
    Writer cases;
    for (const ir::SignalId id : errors_thrown()) {
      const ir::Signal& error = ir_[id];
      const auto match = cases.block("if (bytes4(data) == {}.selector)", unit_.declared(error));
      cases.line("text = {};", quote(error.name + "("));
      for (std::size_t i = 0; i < error.fields.size(); ++i) {
        const ir::TypeId type = error.fields[i].type;
        const std::string word =
            fmt::format("{}(data, {})", unit_.import(kReportPath, "argumentAt"), i);
        cases.line("text = string.concat(text, {}{});", i == 0 ? "" : "\", \", ",
                   shown(unit_, type, {.text = from_word(unit_, type, word)}).text);
      }
      cases.line("return string.concat(text, \")\");");
    }
    if (cases.text().empty()) return;
    out_.gap();
    const auto function = out_.block(
        "function describe(bytes memory data) internal pure override returns (string memory text)");
    out_.lines(cases.text());
    out_.line("return super.describe(data);");
  }

  [[nodiscard]] Set<ir::SignalId> errors_thrown() const {
    Set<ir::SignalId> errors;
    const auto note = [&](const ir::Failure& failure) {
      if (failure.kind == ir::Failure::Kind::error) errors.insert(failure.error);
    };
    for (const ir::RouteId route : ir_[entity_].routes_and_init()) {
      ir::walk(ir_[route].body, [&](const ir::Stmt& stmt) {
        if (const auto* const require = stmt.as<ir::Require>()) note(require->failure);
        if (const auto* const fail = stmt.as<ir::Fail>()) note(fail->failure);
      });
    }
    for (const ir::Failure* const failure : expected_) note(*failure);
    return errors;
  }

  const ir::Module& ir_;
  ir::EntityId entity_;
  const Settings& settings_;
  std::string path_;
  solidity::Unit unit_;
  Subject subject_;
  Writer out_;
  std::vector<const ir::Failure*> expected_;
};

}  // namespace

OutputFile harness_file(const solidity::Program& program, ir::EntityId subject,
                        const std::vector<HarnessTest>& tests, const Settings& settings) {
  return HarnessWriter(program, subject, settings).run(tests);
}

}  // namespace cambrian::foundry
