#include "lean/results.h"

#include "support/text.h"

namespace cambrian::lean {
namespace {

/// The space-separated fields of one part of a line that runtime/lean/Trace.lean prints.
class Fields {
 public:
  explicit Fields(std::string_view text) : fields_(split(text, " ")) {}

  std::string_view text() { return next_ < fields_.size() ? fields_[next_++] : ""; }

  Word number() {
    const std::string_view digits = text();
    const Word size = Word::parse(digits.substr(digits.starts_with('-') ? 1 : 0), 10).value_or(0);
    return digits.starts_with('-') ? -size : size;
  }

  ir::Value value(const ir::Module& ir, ir::TypeId type) {
    if (!ir.is_map(type)) return {.word = number()};
    ir::Value map;
    for (std::uint64_t left = number().low(); left > 0; --left) {
      const Word key = number();
      map.insert(key, value(ir, ir[type].value));
    }
    return map;
  }

 private:
  std::vector<std::string_view> fields_;
  std::size_t next_ = 0;
};

/// An entity's own error hides a top-level one of that name.
ir::SignalId find_error(const ir::Module& ir, ir::EntityId entity, std::string_view name) {
  ir::SignalId found{};
  for (const ir::SignalId id : ir.signals.ids()) {
    if (ir[id].is_event || ir[id].name != name) continue;
    if (ir[id].owner == entity) return id;
    if (!ir[id].owner) found = id;
  }
  return found;
}

std::optional<ir::Revert> read_revert(std::string_view text, const ir::Module& ir,
                                      ir::EntityId entity) {
  using Kind = ir::Revert::Kind;
  Fields fields(text);
  const std::string_view kind = fields.text();
  if (kind.empty()) return std::nullopt;
  if (kind == "empty" || kind == "sender")
    return ir::Revert{.kind = kind == "empty" ? Kind::empty : Kind::wrong_sender};
  if (kind != "error") {
    return ir::Revert{.kind = kind == "code" ? Kind::code : Kind::panic,
                      .code = static_cast<std::uint32_t>(fields.number().low())};
  }
  ir::Revert data{.kind = Kind::error, .error = find_error(ir, entity, fields.text())};
  data.arguments =
      map_each(ir[data.error].fields, [&](const ir::Signal::Field&) { return fields.number(); });
  return data;
}

/// `parts` are: the outcome, the step, the revert data and the step's operands.
void read_failure(std::span<const std::string_view> parts, const ir::Module& ir,
                  const ir::Test& test, ir::Verdict& verdict) {
  const ir::Step& step = test.steps.at(Fields(parts[1]).number().low());
  ir::Observation seen;
  if (parts[0] == "expression") {
    seen.expression_failure = read_revert(parts[2], ir, test.subject);
  } else {
    seen.call_revert = read_revert(parts[2], ir, test.subject);
    Fields operands(parts[3]);
    seen.operands = map_each(ir::observed_operands(ir, step),
                             [&](ir::ExprId id) { return operands.value(ir, ir.type_of(id)); });
  }
  verdict.status = ir::Status::failed;
  verdict.where = step.span;
  verdict.reason = ir::explain(ir, step, seen);
  verdict.counterexample = ir::Inputs{};
}

}  // namespace

std::vector<ir::Verdict> read_results(std::string_view output, const ir::Module& ir) {
  std::vector<ir::Verdict> verdicts = map_each(ir.tests, [](const ir::Test& test) {
    return test.is_fuzz ? ir::Verdict{.status = ir::Status::skipped,
                                      .rejected = 0,
                                      .reason = "Lean runs only concrete tests"}
                        : ir::Verdict{.reason = "Lean gave no verdict"};
  });
  constexpr double kNanosecond = 1e-9;
  constexpr std::size_t kOutcome = 3;
  for (const std::string_view line : split(output, "\n")) {
    const std::vector<std::string_view> parts = split(line, "|");
    if (parts.size() <= kOutcome || parts[0] != "verdict") continue;
    const std::size_t index = Fields(parts[1]).number().low();
    ir::Verdict& verdict = verdicts.at(index) = {
        .status = ir::Status::passed,
        .cases = 1,
        .rejected = 0,
        .seconds = static_cast<double>(Fields(parts[2]).number().low()) * kNanosecond};
    if (parts[kOutcome] != "passed")
      read_failure(std::span{parts}.subspan(kOutcome), ir, ir.tests[index], verdict);
    verdict.calls = ir::count_calls(ir.tests[index], verdict.where);
  }
  return verdicts;
}

}  // namespace cambrian::lean
