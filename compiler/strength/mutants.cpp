#include "strength/mutants.h"

#include <fmt/format.h>

#include "ir/walk.h"
#include "strength/expression_mutants.h"

namespace cambrian::strength {
namespace {

/// What dropping a statement is called, if the rest of its route makes sense without it.
std::optional<std::string_view> droppable(const ir::Stmt& stmt) {
  if (const auto* const send = stmt.as<ir::Send>(); send != nullptr && !send->result) return "send";
  if (stmt.as<ir::Emit>() != nullptr) return "`emit`";
  if (stmt.as<ir::Transfer>() != nullptr) return "transfer";
  if (stmt.as<ir::Deploy>() != nullptr) return "`deploy`";
  if (stmt.as<ir::Invoke>() != nullptr) return "`call`";
  return std::nullopt;
}

void drop(ir::Block& block, Span span) {
  std::erase_if(block, [&](const ir::Stmt& stmt) { return stmt.span == span && droppable(stmt); });
  for (ir::Stmt& stmt : block) {
    for (ir::Block* const inner : ir::blocks_in(stmt)) drop(*inner, span);
  }
}

class Mutator {
 public:
  Mutator(const checked::Program& program, const Sources& sources)
      : program_(program),
        ir_(program.module),
        sources_(sources),
        expressions_(ir_, sources, all_) {}

  std::vector<Mutant> run() {
    for (const ir::FunctionId id : deployed_functions(program_, sources_)) {
      within(id, [&] { expressions_.mutate(ir_[id].body); });
    }
    for (std::size_t i = 0; i < program_.routes.size(); ++i) {
      const ir::RouteId id = program_.routes[i].id;
      if (!serves_tests(sources_, ir_[id])) within(id, [&] { mutate_route(i); });
    }
    for (const ir::MemberId id : ir_.members.ids()) {
      const ir::Member& member = ir_[id];
      if (member.initial && !serves_tests(sources_, member)) expressions_.mutate(*member.initial);
    }
    const auto place = [](const Mutant& mutant) {
      return std::tie(mutant.span.file, mutant.span.begin, mutant.span.end, mutant.replacement);
    };
    std::ranges::stable_sort(all_, {}, place);
    all_.erase(std::ranges::unique(all_, {}, place).begin(), all_.end());
    return std::move(all_);
  }

 private:
  void within(Routine routine, const std::function<void()>& find) {
    const std::size_t first = all_.size();
    find();
    for (Mutant& mutant : std::span{all_}.subspan(first)) mutant.routine = routine;
  }

  void mutate_route(std::size_t route) {
    const std::vector<checked::Phase>& phases = program_.routes[route].phases;
    for (std::size_t phase = 0; phase < phases.size(); ++phase) {
      for (const ir::Block* const block : {&phases[phase].guards, &phases[phase].actions}) {
        ir::walk(*block, [&](const ir::Stmt& stmt) { mutate(stmt, route, phase); });
      }
      for (std::size_t i = 0; i < phases[phase].transforms.size(); ++i) {
        const checked::Transform& transform = phases[phase].transforms[i];
        const std::string& member = ir_[transform.member].name;
        expressions_.mutate(transform.value);
        if (sources_.text(transform.span) == member) continue;
        all_.push_back({.span = transform.span,
                        .replacement = member,
                        .change = fmt::format("dropped the transform of `{}`", member),
                        .plant = [=](checked::Program& program) {
                          ir::Module& ir = program.module;
                          program.routes[route].phases[phase].transforms[i].value =
                              ir.add(ir::MemberRef{transform.member}, {}, ir[transform.member].type,
                                     transform.span);
                        }});
      }
    }
  }

  void mutate(const ir::Stmt& stmt, std::size_t route, std::size_t phase) {
    const ir::Exprs operands = ir::operands_of(stmt);
    for (const ir::ExprId operand : operands) expressions_.mutate(operand);
    expressions_.swap_arguments(operands);
    if (const auto* const guard = stmt.as<ir::Require>()) drop_guard(*guard, stmt.span);
    if (const auto what = droppable(stmt)) {
      all_.push_back({.span = stmt.span,
                      .change = fmt::format("dropped the {}", *what),
                      .plant = [=, span = stmt.span](checked::Program& program) {
                        drop(program.routes[route].phases[phase].actions, span);
                      }});
    }
  }

  void drop_guard(const ir::Require& guard, Span span) {
    if (!is_from_clause(ir_, guard)) {
      expressions_.fix(guard.condition, 1,
                       {.span = span, .replacement = "true", .change = "dropped the guard"});
      return;
    }
    span.begin =
        static_cast<std::uint32_t>(sources_[span.file].text().rfind("from", span.begin - 1));
    expressions_.fix(guard.condition, 1, {.span = span, .change = "dropped the `from`"});
  }

  const checked::Program& program_;
  const ir::Module& ir_;
  const Sources& sources_;
  std::vector<Mutant> all_;
  ExpressionMutator expressions_;
};

}  // namespace

std::vector<Mutant> mutants_of(const checked::Program& program, const Sources& sources) {
  return Mutator(program, sources).run();
}

Diff diff_of(const Mutant& mutant, const Sources& sources) {
  const Span span = mutant.span;
  const SourceFile& file = sources[span.file];
  const std::string_view before = file.text().substr(0, span.begin);
  const std::string_view after = file.text().substr(span.end);
  const std::string_view head = before.substr(before.rfind('\n') + 1);
  const std::string_view tail = after.substr(0, after.find('\n'));
  return {.before = fmt::format("{}{}{}", head, sources.text(span), tail),
          .after = fmt::format("{}{}{}", head, mutant.replacement, tail)};
}

}  // namespace cambrian::strength
