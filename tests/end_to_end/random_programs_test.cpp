#include <gmock/gmock.h>

#include "ir/reach.h"
#include "ir/walk.h"
#include "support/text.h"
#include "testing/agreement.h"

namespace cambrian::testing {
namespace {

using ::testing::IsEmpty;

constexpr std::size_t kBatch = 10;

TEST(RandomPrograms, GetTheSameAnswersFromAllEngines) {
  Agreement agreement({cli::Engine::forge, cli::Engine::lean});
  const std::vector<std::uint64_t> all = seeds(kBatch);
  for (std::size_t start = 0; start < all.size(); start += kBatch) {
    const auto programs = map_each(std::span{all}.subspan(start, kBatch), random_program);
    // Solidity's optimizer takes long, so only some of the batches have it.
    const bool optimizes = all[start] / kBatch % 8 == 1;
    EXPECT_THAT(agreement.differences(programs, optimizes), IsEmpty()) << join(
        map_each(programs, [](const RandomProgram& program) { return program.source; }), "\n");
  }
}

/// What some test of some program can reach.
class Census {
 public:
  void add(const ir::Module& ir, const ir::Test& test) {
    const ir::Reach reach = ir::reach_of(ir, test);
    for (const ir::Step* const step : ir::all_steps(test)) {
      steps.insert(step->node.index());
      if (const auto* const call = step->as<ir::Call>())
        on_reverts.insert(index_of(call->on_revert));
    }
    for (const ir::RouteId route : reach.routes) {
      roles.insert(index_of(ir[route].role));
      ir::walk(ir[route].body, [&](const ir::Stmt& stmt) { statements.insert(stmt.node.index()); });
    }
    for (const ir::ExprId root : reach.roots) {
      ir::walk(ir, root, [&](const ir::Expr& expr) {
        nodes.insert(expr.node.index());
        types.insert(index_of(ir[expr.type].kind));
        if (const auto* const primitive = expr.as<ir::Primitive>())
          ops.insert(index_of(primitive->op));
        if (const auto* const context = expr.as<ir::ContextRef>())
          fields.insert(index_of(context->field));
      });
    }
  }

  Set<std::size_t> ops;
  Set<std::size_t> nodes;
  Set<std::size_t> fields;
  Set<std::size_t> types;
  Set<std::size_t> statements;
  Set<std::size_t> roles;
  Set<std::size_t> steps;
  Set<std::size_t> on_reverts;
};

/// The numbers up to `last` that were not seen.
template <class Index>
std::vector<std::size_t> missing(const Set<std::size_t>& seen, Index last) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i <= index_of(last); ++i) {
    if (!seen.contains(i)) found.push_back(i);
  }
  return found;
}

void expect_whole_core(Census census) {
  // The specification leaves the numbers of these two to each engine.
  census.fields.insert(index_of(ir::ContextField::gas_left));
  census.fields.insert(index_of(ir::ContextField::blob_base_fee));

  EXPECT_THAT(missing(census.ops, ir::kLastOp), IsEmpty());
  EXPECT_THAT(missing(census.nodes, std::variant_size_v<ir::ExprNode> - 1), IsEmpty());
  EXPECT_THAT(missing(census.fields, ir::ContextField::skips_from), IsEmpty());
  EXPECT_THAT(missing(census.types, ir::TypeKind::boxed), IsEmpty());
  EXPECT_THAT(missing(census.statements, std::variant_size_v<decltype(ir::Stmt::node)> - 1),
              IsEmpty());
  EXPECT_THAT(missing(census.roles, ir::Route::Role::getter), IsEmpty());
  EXPECT_THAT(missing(census.steps, std::variant_size_v<decltype(ir::Step::node)> - 1), IsEmpty());
  EXPECT_THAT(missing(census.on_reverts, ir::Call::OnRevert::end_move), IsEmpty());
}

// The engines could also agree because a part of the language never came up, most calls reverted
// or every test ended in the same way.
TEST(RandomPrograms, CoverTheWholeCore) {
  constexpr std::uint64_t kCount = 400;
  Census census;
  Agreement alone({});
  std::size_t completed = 0;
  for (std::uint64_t seed = 1; seed <= kCount; ++seed) {
    const RandomProgram program = random_program(seed);
    completed += program.completed_calls;
    EXPECT_THAT(alone.differences({&program, 1}, false), IsEmpty()) << program.source;
    cli::Compilation c;
    compile_source(program.source, c);
    for (const ir::Test& test : c.ir.tests) census.add(c.ir, test);
  }
  expect_whole_core(census);
  EXPECT_GT(completed, 5 * kCount);
  const std::string all = join(alone.outcomes());
  for (const char* const ending :
       {"passed", "Panic(0x11)", "Panic(0x32)", "no data", "transfer failed", "from clause failed",
        "Refused", "no revert", "expected events", "effects are not", "anything but"}) {
    EXPECT_TRUE(all.find(ending) != std::string::npos) << ending;
  }
}

// The generator does not aim at calls without end, so this one is written out.
TEST(RandomPrograms, AreJoinedByOneThatIsExhausted) {
  const RandomProgram endless{.source = R"(
entity Echo { routes { shout() => [ shout() ~> Echo.address() ] } }
test "endless" for Echo { call shout() }
)"};
  Agreement agreement({cli::Engine::forge, cli::Engine::lean});
  EXPECT_THAT(agreement.differences({&endless, 1}, false), IsEmpty());
  EXPECT_THAT(agreement.outcomes(), ::testing::ElementsAre(::testing::HasSubstr("exhausted")));
}

}  // namespace
}  // namespace cambrian::testing
