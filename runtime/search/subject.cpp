#include "search/subject.h"

#include <set>

#include "ir/reach.h"
#include "ir/walk.h"
#include "ir/world.h"

namespace cambrian::search {

Subject::Subject(const ir::Module& module, const ir::Test& tested)
    : ir(module),
      test(tested),
      steps(ir::all_steps(test)),
      program(engine::compile(ir, test)),
      shapes(ir, test) {
  if (!test.is_fuzz) return;
  std::set<Word> found_numbers{2};
  std::set<Word> found_addresses{ir::kTester};
  Set<ir::ConstantId> named;
  ir::Exprs roots = ir::reach_of(ir, test).roots;
  for (std::size_t next = 0; next < roots.size(); ++next) {
    ir::walk(ir, roots[next], [&](const ir::Expr& expr) {
      const auto* const name = expr.as<ir::ConstantRef>();
      if (name != nullptr && named.insert(name->constant).second) {
        roots.push_back(ir[name->constant].value);
      }
      if (const auto* const literal = expr.as<ir::Literal>()) {
        const bool is_address = ir[expr.type].kind == ir::TypeKind::address;
        (is_address ? found_addresses : found_numbers).insert(literal->value);
      }
    });
  }
  found_addresses.erase(ir::kFactory);
  numbers.assign(found_numbers.begin(), found_numbers.end());
  addresses.assign(found_addresses.begin(), found_addresses.end());
}

}  // namespace cambrian::search
