#include <fmt/format.h>

#include "ir/walk.h"
#include "strength/coverage.h"

namespace cambrian::strength {
namespace {

using ir::ExprId;
using ir::Op;
using Way = Tally::Way;

/// Walks the code with the way that leads to it, and rebuilds it with probes.
class Prober {
 public:
  Prober(checked::Program& program, const Sources& sources, Tally& tally)
      : program_(program), ir_(program.module), sources_(sources), tally_(tally) {}

  Probes run() {
    for (const ir::FunctionId id : deployed_functions(program_, sources_)) {
      const Marked body = marked(ir_[id].body);
      enter(id, ir_[id], body.way);
      ir_.functions[id].body = body.value;
    }
    for (checked::Route& route : program_.routes) probe(route);
    ir_.derive_facts_again();
    return std::move(probes_);
  }

 private:
  struct Marked {
    ExprId value;
    Way way = 0;
  };

  void probe(checked::Route& route) {
    if (route.phases.empty() || serves_tests(sources_, ir_[route.id])) return;
    const Marked entry = mark();
    enter(route.id, ir_[route.id], entry.way);
    for (checked::Phase& phase : route.phases) {
      probe(phase.guards);
      for (checked::Transform& transform : phase.transforms) {
        transform.value = marked(transform.value).value;
      }
      probe(phase.actions);
    }
    ir::Block& first = route.phases.front().guards;
    first.insert(first.begin(), {.node = ir_.bind("probe", entry.value)});
  }

  void probe(ir::Block& block) {
    ir::Block out;
    for (ir::Stmt& stmt : block) {
      const Marked before = mark();
      note(stmt.span, before.way);
      if (auto* const guard = std::get_if<ir::Require>(&stmt.node)) {
        const Marked decided = fork(guard->condition, before.way, stmt.span);
        guard->condition = decided.value;
        for (ExprId& argument : guard->failure.arguments) argument = probed(argument, decided.way);
      } else if (auto* const choice = std::get_if<ir::If>(&stmt.node)) {
        choice->condition = fork(choice->condition, before.way, stmt.span).value;
      } else {
        ir::for_each_operand(stmt, [&](ExprId& id) { id = probed(id, before.way); });
      }
      for (ir::Block* const inner : ir::blocks_in(stmt)) probe(*inner);
      out.push_back({.node = ir_.bind("probe", before.value)});
      out.push_back(std::move(stmt));
    }
    block = std::move(out);
  }

  ExprId probed(ExprId id, Way way) {
    const ir::Expr& expr = ir_[id];
    note(expr.span, way);
    ir::Exprs operands = expr.operands;
    const bool is_choice =
        expr.as<ir::Branch>() != nullptr && (begins_with_word(sources_, expr.span, "if") ||
                                             begins_with_word(sources_, expr.span, "match"));
    const bool is_lazy =
        (expr.is(Op::logical_and) || expr.is(Op::logical_or)) && operator_span(ir_, sources_, expr);
    if (is_choice || is_lazy) {
      const Marked decided = fork(operands[0], way, expr.span);
      operands[0] = decided.value;
      operands[1] = probed(operands[1], decided.way + (expr.is(Op::logical_or) ? 0 : 1));
      if (is_choice) operands[2] = probed(operands[2], decided.way);
    } else if (expr.as<ir::Fold>() != nullptr) {
      for (const std::size_t i : {0, 1}) operands[i] = probed(operands[i], way);
      operands.back() = marked(operands.back()).value;
    } else {
      for (ExprId& operand : operands) operand = probed(operand, way);
    }
    return ir::with_operands(ir_, id, std::move(operands));
  }

  /// The condition with a probe around it, and the way that it takes when it is false.
  Marked fork(ExprId condition, Way way, Span whole) {
    const Span span = ir_[condition].span == Span{} ? whole : ir_[condition].span;
    const Tally::Probe found = tally_.count(ir_, probed(condition, way));
    probes_[span.file].forks.push_back({.line = sources_.line(span), .when_false = found.place});
    return {.value = found.value, .way = found.place};
  }

  Marked mark() {
    const Tally::Probe found = tally_.count(ir_, ir_.truth(false));
    return {.value = found.value, .way = found.place};
  }

  /// The expression, after a probe of its own.
  Marked marked(ExprId id) {
    const Marked before = mark();
    return {.value = ir_.let({ir_.bind("probe", before.value)}, probed(id, before.way)),
            .way = before.way};
  }

  void enter(Routine routine, const ir::Declaration& declared, Way way) {
    note(declared.span, way);
    probes_[declared.span.file].entries.push_back(
        {.routine = routine,
         .name = declared.owner ? fmt::format("{}.{}", ir_[*declared.owner].name, declared.name)
                                : declared.name,
         .line = sources_.line(declared.span),
         .way = way});
  }

  void note(Span span, Way way) {
    if (span != Span{}) probes_[span.file].lines[sources_.line(span)].insert(way);
  }

  checked::Program& program_;
  ir::Module& ir_;
  const Sources& sources_;
  Tally& tally_;
  Probes probes_;
};

}  // namespace

Probes probe_code(checked::Program& program, const Sources& sources, Tally& tally) {
  return Prober(program, sources, tally).run();
}

}  // namespace cambrian::strength
