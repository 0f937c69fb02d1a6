#include "cli/trace_test.h"

#include <ranges>

#include "check/check.h"
#include "cli/reproduce.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "lower/lower.h"
#include "support/text.h"
#include "support/writer.h"
#include "syntax/parse.h"

namespace cambrian::cli {
namespace {

using search::Deed;

std::string_view step_field(ir::ContextField field) {
  if (field == ir::ContextField::timestamp) return "now";
  return field == ir::ContextField::block_number ? "block_number" : "chain_id";
}

/// Where `name` first stands in `text` as a name of its own.
std::size_t find_name(std::string_view text, std::string_view name) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  std::size_t at = text.find(name);
  while (
      at != std::string_view::npos &&
      (is_in_name(at + name.size()) || (at > 0 && (is_in_name(at - 1) || text[at - 1] == '.')))) {
    at = text.find(name, at + 1);
  }
  return at;
}

/// The arguments in the parentheses that `text` begins with, which it then moves past.
std::vector<std::string_view> take_arguments(std::string_view& text) {
  std::vector<std::string_view> arguments;
  std::size_t start = 1;
  std::size_t at = 0;
  for (int depth = 0; at < text.size() && (depth > 0 || at == 0); ++at) {
    depth += static_cast<int>(contains(std::string_view{"([{"}, text[at])) -
             static_cast<int>(contains(std::string_view{")]}"}, text[at]));
    if (at == 0 || (depth > 0 && (depth > 1 || text[at] != ','))) continue;
    const std::string_view argument = trim(text.substr(start, at - start));
    if (!argument.empty()) arguments.push_back(argument);
    start = at + 1;
  }
  text.remove_prefix(at);
  return arguments;
}

/// A test has no `derived` functions, so each call of one becomes a block.
std::string with_blocks(std::string text, const ast::Derived& derived, const Sources& sources) {
  const std::string_view name = derived.name.text;
  std::string done;
  for (std::size_t at = find_name(text, name); at != std::string::npos;
       at = find_name(text, name)) {
    std::string_view rest = trim(std::string_view{text}.substr(at + name.size()));
    if (!rest.starts_with('(')) break;
    const std::vector<std::string_view> arguments = take_arguments(rest);
    std::string lets;
    for (std::size_t i = 0; i < std::min(arguments.size(), derived.parameters.size()); ++i) {
      lets += fmt::format("let {} = ({}) as {}; ", derived.parameters[i].name.text, arguments[i],
                          sources.text(derived.parameters[i].type.span));
    }
    for (const ast::Step& step : derived.steps) {
      const std::string_view written = sources.text(step.span);
      lets += fmt::format("{}{} ", written, written.ends_with(';') ? "" : ";");
    }
    const std::string_view value = sources.text(derived.value->span);
    done += text.substr(0, at) +
            (lets.empty() ? fmt::format("({})", value) : fmt::format("({{ {}{} }})", lets, value));
    text = std::string{rest};
  }
  return done + text;
}

/// The program, parsed again so that tests can be added to it.
struct Reading {
  explicit Reading(const Compilation& compilation) : sources(compilation.sources) {
    for (const FileId file : compilation.project.loaded)
      syntax::parse(sources, file, syntax, diagnostics);
  }

  Sources sources;
  Diagnostics diagnostics;
  ast::Program syntax;
};

class TraceWriter {
 public:
  TraceWriter(const ir::Module& ir, const Reading& reading, const TestResult& result)
      : ir_(ir),
        sources_(reading.sources),
        syntax_(reading.syntax),
        test_(result.test),
        finding_(result.finding),
        steps_(ir::all_steps(test_)) {}

  std::string run() {
    const std::string check = failed_check();
    std::string header;
    for (const Deed& deed : finding_.history) {
      std::visit(
          Overloaded{[&](const ir::Call& n) { n.route ? call(n, deed) : deploy(n, deed, header); },
                     [&](const ir::Bind& n) { track(n, deed, check); },
                     [&](const ir::SetBlock& n) { set(step_field(n.field), deed); },
                     [&](const ir::SetBalance&) { set("balance", deed); },
                     [](const auto& /*written_with_another_or_unseen*/) {}},
          steps_[deed.step]->node);
    }
    if (!check.empty()) lines_.push_back("expect " + check);
    Writer out(4);
    {
      const auto body = out.block("test \"a counterexample to {}\" for {}{}", test_.title,
                                  ir_[test_.subject].name, header);
      out.lines(join(lines_, "\n"));
    }
    return std::string{trim(out.text())};
  }

 private:
  /// Empty if it was a call that failed.
  [[nodiscard]] std::string failed_check() const {
    const ir::Step& step = *steps_[finding_.failed_step.value_or(0)];
    if (step.as<ir::Expect>() == nullptr) return "";
    std::string text{sources_.text(step.span)};
    if (find_name(text, "check") == 0) text = trim(text.substr(std::string_view{"check"}.size()));
    for (const ast::Invariant& invariant : syntax_.invariants) {
      const auto is_here = [&](const ast::Expr* check) {
        return check->span.end == step.span.end && check->span.file == step.span.file;
      };
      if (std::ranges::none_of(invariant.checks, is_here)) continue;
      for (const ast::Derived& derived : std::views::reverse(invariant.derived)) {
        text = with_blocks(text, derived, sources_);
      }
    }
    return text;
  }

  [[nodiscard]] std::string arguments(const ir::Call& n, const Deed& deed,
                                      std::size_t first) const {
    std::vector<std::string> written;
    for (std::size_t i = first; i < n.arguments.size(); ++i) {
      written.push_back(
          ir::format_expression(ir_, ir_.type_of(n.arguments[i]), deed.arguments()[i]));
    }
    return join(written);
  }

  void deploy(const ir::Call& n, const Deed& deed, std::string& header) {
    const ir::Entity& entity = ir_[n.entity];
    std::vector<std::string> pins;
    const auto pin = [&](ir::MemberId member, const ir::Value& value) {
      pins.push_back(
          fmt::format("{}: {}", ir_[member].name, ir::format_pin(ir_, ir_[member].type, value)));
    };
    for (std::size_t i = 0; i < entity.identity.size(); ++i)
      pin(entity.identity[i], deed.arguments()[i]);
    for (const Deed& later : finding_.history) {
      const auto* const written = steps_[later.step]->as<ir::Pin>();
      if (written != nullptr &&
          ir_[written->destination].node == ir::ExprNode{ir::LocalRef{n.result.value()}}) {
        pin(written->member, later.operands[1]);
      }
    }
    const std::string with = pins.empty() ? "" : " with " + braced(pins);
    if (!test_.has_several_instances && lines_.empty() &&
        n.arguments.size() == entity.identity.size()) {
      header = with;
      return;
    }
    lines_.push_back(fmt::format("deploy {} = {}({}){}", ir_[n.result.value()].name, entity.name,
                                 arguments(n, deed, entity.identity.size()), with));
  }

  void call(const ir::Call& n, const Deed& deed) {
    std::vector<std::string> context;
    if (std::exchange(sender_, deed.sender().word) != sender_) {
      context.push_back("sender: " + ir::format_value(ir_, ir::kAddress, deed.sender()));
    }
    if (!deed.payment().is_zero()) context.push_back("value: " + deed.payment().decimal());
    if (!context.empty()) lines_.push_back(fmt::format("msg {{ {} }}", join(context)));
    const ir::Move& move = finding_.verdict.counterexample->moves[deed.move.value_or(0)];
    lines_.push_back(fmt::format("{}call {}({})", deed.reverted ? "try " : "",
                                 test_.actions[move.action].name, arguments(n, deed, 0)));
  }

  void track(const ir::Bind& n, const Deed& deed, std::string_view check) {
    const ir::Local& local = ir_[n.local];
    if (deed.move || find_name(check, local.name) == std::string_view::npos) return;
    lines_.push_back(fmt::format("let {}: {} = {}", local.name, ir_.type_name(local.type),
                                 ir::format_expression(ir_, local.type, deed.operands[0])));
  }

  /// Fields that are set in a row share a step, in which the latest value counts.
  void set(std::string_view field, const Deed& deed) {
    if (lines_.empty() || !lines_.back().starts_with("sys {")) {
      lines_.emplace_back();
      fields_.clear();
    }
    fields_[std::string{field}] = fmt::format("{}: {}", field, deed.operands.back().word.decimal());
    lines_.back() = fmt::format(
        "sys {{ {} }}", join(map_each(fields_, [](const auto& entry) { return entry.second; })));
  }

  const ir::Module& ir_;
  const Sources& sources_;
  const ast::Program& syntax_;
  const ir::Test& test_;
  const search::Finding& finding_;
  std::vector<const ir::Step*> steps_;
  std::vector<std::string> lines_;
  Map<std::string, std::string> fields_;
  Word sender_ = ir::kTester;
};

/// Compiles the program with the tests, and drops those that are wrong. False if some that are left
/// could not be run because of those.
bool keep_failing(const Compilation& compilation, std::span<TestResult* const> results) {
  Reading again(compilation);
  Map<FileId, TestResult*> owners;
  for (TestResult* const result : results) {
    if (result->pasteable.empty()) continue;
    const FileId file = again.sources.add(SourceFile("", "", result->pasteable));
    syntax::parse(again.sources, file, again.syntax, again.diagnostics);
    owners[file] = result;
  }
  std::optional<checked::Program> checked;
  if (!again.diagnostics.has_errors())
    checked = check::check(again.syntax, again.sources, {}, again.diagnostics);
  if (again.diagnostics.has_errors()) {
    bool has_dropped = false;
    for (const Diagnostic& found : again.diagnostics.sorted()) {
      if (found.severity != Severity::error || !owners.contains(found.span.file)) continue;
      owners[found.span.file]->pasteable.clear();
      has_dropped = true;
    }
    for (TestResult* const result : results) {
      if (!has_dropped) result->pasteable.clear();
    }
    return !has_dropped;
  }
  checked->module.deployments_accept_value = compilation.ir.deployments_accept_value;
  const ir::Module ir = lower::lower(std::move(*checked));
  search::Control control;
  for (const ir::Test& test : ir.tests) {
    if (!owners.contains(test.span.file)) continue;
    std::string& text = owners[test.span.file]->pasteable;
    const std::optional<Span> where = search::Tester(ir, test, control).run({}, 0).verdict.where;
    const std::size_t expectation = text.rfind("\n    expect ");
    const std::size_t last = expectation != std::string::npos ? expectation : text.rfind("\n    ");
    if (!where || where->file != test.span.file || where->begin < last) text.clear();
  }
  return true;
}

}  // namespace

void write_trace_tests(const Compilation& compilation, std::span<TestResult* const> results) {
  const Reading original(compilation);
  for (TestResult* const result : results) {
    result->pasteable = TraceWriter(compilation.ir, original, *result).run();
  }
  while (!keep_failing(compilation, results)) {
  }
}

}  // namespace cambrian::cli
