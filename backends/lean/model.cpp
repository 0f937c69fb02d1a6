#include "lean/model.h"

#include "ir/reach.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::lean {

void Extent::add(const ir::Module& ir, const ir::Case& test) {
  const ir::Reach reach = ir::reach_of(ir, test);
  entities.insert(reach.entities.begin(), reach.entities.end());
  routes.insert(reach.routes.begin(), reach.routes.end());
  for (const ir::Step& step : test.steps) {
    if (const auto* const expected = step.as<ir::ExpectEffects>()) {
      compares_call_data |= std::ranges::any_of(
          expected->patterns, [](const ir::EffectPattern& one) { return one.data.has_value(); });
    }
  }
}

void Extent::add_program(const ir::Module& ir) {
  const std::vector<ir::EntityId> own = ir.own_entities();
  entities.insert(own.begin(), own.end());
  const auto add_targets = [&](const ir::Stmt& stmt) {
    if (const auto* const send = stmt.as<ir::Send>()) {
      for (const ir::Answer& answer : ir[send->route].answers) routes.insert(answer.route);
    }
    if (const auto* const transfer = stmt.as<ir::Transfer>()) {
      for (const ir::EntityId entity : own) {
        for (const ir::RouteId id : ir::transfer_targets(ir, entity, *transfer)) routes.insert(id);
      }
    }
  };
  for (const ir::EntityId entity : own) {
    for (const ir::RouteId id : ir[entity].written_routes) {
      routes.insert(id);
      ir::walk(ir[id].body, add_targets);
    }
  }
}

std::string Model::define(std::string name, const std::function<void(Writer&)>& write) {
  if (defined_.insert(name).second) {
    Writer out(2);
    write(out);
    text_ += "\n" + out.text();
  }
  return name;
}

void Model::write_comment(Writer& out, const ir::Declaration& declaration) const {
  if (declaration.span == Span{}) return;
  for (const std::string_view line : sources.comment_above(declaration.span)) {
    out.lines(trim("-- " + printable(line)));
  }
}

}  // namespace cambrian::lean
