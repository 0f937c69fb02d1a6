#include "check/context.h"

#include "support/text.h"

namespace cambrian::check {

std::string Context::describe(TypeId type) const {
  if (type == ir::kUntyped) return "an integer";
  if (type == ir::kUntypedEmpty) return "an empty collection";
  return fmt::format("`{}`", ir.type_name(type));
}

bool Context::has_arguments(Code code, ast::Name callee, std::size_t wanted, std::size_t given) {
  if (given == wanted) return true;
  diags.error(code, callee.span, "`{}` takes {}, not {}", callee.text, counted(wanted, "argument"),
              given);
  return false;
}

const ir::EntityId* Context::find_own_entity(ast::Name name, Code code) {
  const ir::EntityId* const found = find_in(entities, name.text);
  if (found == nullptr) {
    diags.error(code, name.span, "there is no entity `{}`", name.text)
        .suggest(name.text, names_in(entities));
  } else if (ir[*found].is_extern) {
    diags.error(code, name.span, "`{}` is extern, so the program has no instances of it",
                name.text);
    return nullptr;
  }
  return found;
}

std::span<const checked::Transform> Context::init_transforms(ir::EntityId entity) const {
  const std::optional<ir::RouteId> init = ir[entity].init;
  if (!init) return {};
  return routes[*init].transforms;
}

void Nested::demand_room(Span span) const {
  if (c_.nesting <= kLimit) return;
  c_.diags.error("V73", span, "this is nested or chained more than {} levels deep", kLimit);
  throw Abandoned{};
}

void demand_small_type(Context& c, TypeId type, Span span) {
  constexpr std::uint32_t kLargest = 10'000;
  constexpr std::uint32_t kDeepest = 32;
  if (c.ir[type].size <= kLargest && c.ir[type].depth <= kDeepest) return;
  c.diags.error("V73", span, "a type has at most {} parts, which nest at most {} deep", kLargest,
                kDeepest);
  throw Abandoned{};
}

void demand_small_expansion(Context& c, ExprId id) {
  constexpr std::uint32_t kLargest = 100'000;
  if (c.ir[id].facts.size <= kLargest) return;
  c.diags.error("V73", c.ir[id].span,
                "with the code that it calls written out, this has more than {} parts", kLargest);
  throw Abandoned{};
}

bool UniqueNames::add(ast::Name name, Code code) {
  const auto [entry, is_new] = spans_.try_emplace(name.text, name.span);
  if (is_new) return true;
  Span first = entry->second;
  Span second = name.span;
  if (std::tie(second.file, second.begin) < std::tie(first.file, first.begin)) {
    std::swap(first, second);
  }
  c_.diags.error(code, second, "`{}` is declared twice", name.text)
      .help(fmt::format("the other one is at {}", c_.sources.place(first)));
  return false;
}

}  // namespace cambrian::check
