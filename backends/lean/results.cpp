#include "ir/abi.h"
#include "ir/walk.h"
#include "lean/names.h"
#include "lean/runner.h"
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

  /// A word as its number, and anything else as its encoding. Empty if it does not fit the type.
  std::optional<ir::Value> value(const ir::Module& ir, ir::TypeId type) {
    if (ir[type].is_word()) {
      const Word word = number();
      if (!ir[type].variants.empty() && word > ir.max_of(type)) return std::nullopt;
      return ir::Value{.word = word};
    }
    std::string bytes;
    for (std::string_view hex = text(); hex.size() >= 2; hex.remove_prefix(2)) {
      bytes += static_cast<char>(Word::parse(hex.substr(0, 2), 16).value_or(0).low());
    }
    const auto values = ir::decode(ir, {&type, 1}, bytes);
    return values ? std::optional{values->front()} : std::nullopt;
  }

 private:
  std::vector<std::string_view> fields_;
  std::size_t next_ = 0;
};

ir::Revert read_error(Fields& fields, const ir::Module& ir) {
  const Names names(ir);
  const std::string_view name = fields.text();
  const std::vector<ir::SignalId> all = ir.signals.ids();
  const ir::SignalId twin =
      *std::ranges::find_if(all, [&](ir::SignalId id) { return names[id] == name; });
  // The arguments may fit only one of the twin's look-alikes, such as a `u8` that is no variant.
  for (const ir::SignalId id : all) {
    if (ir[id].twin != twin) continue;
    Fields rest = fields;
    ir::Revert data{.kind = ir::Failure::Kind::error, .error = id};
    for (const ir::Field& field : ir[id].fields) {
      if (std::optional<ir::Value> argument = rest.value(ir, field.type)) {
        data.arguments.push_back(std::move(*argument));
      }
    }
    if (data.arguments.size() == ir[id].fields.size()) return data;
  }
  throw std::logic_error("Lean printed an error that the program does not declare");
}

std::optional<ir::Revert> read_revert(std::string_view text, const ir::Module& ir) {
  using Kind = ir::Failure::Kind;
  static const Map<std::string_view, Kind> kKinds{
      {"panic", Kind::panic},         {"code", Kind::code},
      {"sender", Kind::wrong_sender}, {"transfer", Kind::transfer_failed},
      {"factory", Kind::not_factory}, {"empty", Kind::empty}};
  Fields fields(text);
  const std::string_view kind = fields.text();
  if (kind.empty()) return std::nullopt;
  if (kind == "error") return read_error(fields, ir);
  return ir::Revert{.kind = kKinds.at(kind),
                    .code = static_cast<std::uint32_t>(fields.number().low())};
}

/// `note` holds the step, what went wrong there, the revert data and the step's operands.
void read_failure(std::span<const std::string_view> note, const ir::Module& ir,
                  const ir::Test& test, ir::Verdict& verdict) {
  const ir::Step& step = *ir::all_steps(test).at(Fields(note[0]).number().low());
  verdict.where = step.span;
  if (note[1] == "exhausted") {
    verdict.status = ir::Status::error;
    verdict.reason = ir::kExhausted;
    return;
  }
  ir::Observation seen;
  if (note[1] == "expression") {
    seen.expression_failure = read_revert(note[2], ir);
  } else {
    seen.call_revert = read_revert(note[2], ir);
    Fields operands(note[3]);
    seen.operands = map_each(ir::observed_operands(ir, step), [&](ir::ExprId id) {
      return operands.value(ir, ir.type_of(id)).value();
    });
  }
  verdict.status = ir::Status::failed;
  verdict.reason = ir::explain(ir, step, seen);
  verdict.counterexample = ir::Example{};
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
  constexpr std::size_t kNote = 3;
  for (const std::string_view line : split(output, "\n")) {
    const std::vector<std::string_view> parts = split(line, "|");
    if (parts.size() <= kNote || parts[0] != "verdict") continue;
    const std::size_t index = Fields(parts[1]).number().low();
    ir::Verdict& verdict = verdicts.at(index) = {
        .status = ir::Status::passed,
        .cases = 1,
        .rejected = 0,
        .seconds = static_cast<double>(Fields(parts[2]).number().low()) * kNanosecond};
    if (parts[kNote] == "rejected") {
      verdict = {.status = ir::Status::gave_up, .rejected = 1, .reason = "the case was rejected"};
    } else if (parts[kNote] != "passed") {
      read_failure(std::span{parts}.subspan(kNote), ir, ir.tests[index], verdict);
    }
    verdict.calls = ir::count_calls(ir.tests[index], verdict.where);
  }
  return verdicts;
}

}  // namespace cambrian::lean
