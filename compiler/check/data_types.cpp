#include "check/context.h"
#include "support/text.h"

// Aliases, records and enums, and the ways in which they may refer to themselves.
namespace cambrian::check {
namespace {

constexpr std::size_t kMostVariants = 256;

TypeId structure_of(Context& c, const NamedType& named, const ast::Record& syntax) {
  UniqueNames names(c);
  std::vector<ir::Field> fields;
  for (const ast::TypedName& field : syntax.fields) {
    const TypeId type = resolve_type(c, field.type, *named.home);
    if (names.add(field.name))
      fields.push_back({.name = std::string{field.name.text}, .type = type});
  }
  return c.ir.types.declared(named.data, std::move(fields), {});
}

TypeId structure_of(Context& c, const NamedType& named, const ast::Enum& syntax) {
  if (syntax.variants.size() > kMostVariants) {
    c.diags.error("V73", syntax.name.span, "an enum has at most {} variants", kMostVariants);
    return ir::kInvalid;
  }
  UniqueNames names(c);
  std::vector<ir::Field> fields;
  std::vector<ir::Variant> variants;
  for (const ast::Variant& variant : syntax.variants) {
    if (!names.add(variant.name)) continue;
    variants.push_back({.name = std::string{variant.name.text},
                        .first = fields.size(),
                        .count = variant.payload.size()});
    for (std::size_t i = 0; i < variant.payload.size(); ++i) {
      fields.push_back({.name = fmt::format("{}_{}", lower_case(variant.name.text), i),
                        .type = resolve_type(c, variant.payload[i], *named.home)});
    }
  }
  return c.ir.types.declared(named.data, std::move(fields), std::move(variants));
}

/// An alias may come up again by way of a record, which is no cycle of aliases.
TypeId resolve_as(Context& c, NamedType& named, const ast::Alias& syntax, Span use) {
  if (contains(c.open_aliases, &named)) {
    c.diags.error("V52", use, "the type `{}` is defined in terms of itself", syntax.name.text);
    return ir::kInvalid;
  }
  c.open_aliases.push_back(&named);
  named.type = resolve_type(c, syntax.type, *named.home);
  c.open_aliases.pop_back();
  named.progress = Progress::done;
  return named.type;
}

/// One that comes up while it is being resolved contains itself, and so gets a box.
template <class Syntax>
TypeId resolve_as(Context& c, NamedType& named, const Syntax& syntax, Span /*use*/) {
  if (named.progress == Progress::working) return named.type = c.ir.types.box(named.data);
  named.progress = Progress::working;
  std::vector<const NamedType*> outer = std::exchange(c.open_aliases, {});
  const TypeId structure = c.ir.data[named.data].type = structure_of(c, named, syntax);
  c.open_aliases = std::move(outer);
  demand_small_type(c, structure, syntax.name.span);
  if (named.type != ir::kInvalid) c.ir.types.fill_box(named.type, structure);
  if (named.type == ir::kInvalid || structure == ir::kInvalid) named.type = structure;
  named.progress = Progress::done;
  return named.type;
}

/// Whether a value of the type always holds one of the box.
bool must_hold(const ir::Module& ir, TypeId type, TypeId box, Set<TypeId>& seen) {
  const ir::Type& info = ir[ir.unboxed(type)];
  if (info.kind == ir::TypeKind::option || !seen.insert(type).second) return false;
  return std::ranges::any_of(info.fields, [&](const ir::Field& field) {
    return field.type == box || must_hold(ir, field.type, box, seen);
  });
}

}  // namespace

TypeId resolve(Context& c, NamedType& named, Span use) {
  if (named.progress == Progress::done) return named.type;
  const Nested nested(c);
  nested.demand_room(use);
  return std::visit([&](const auto* syntax) { return resolve_as(c, named, *syntax, use); },
                    named.syntax);
}

void resolve_named_types(Context& c) {
  for (NamedType& named : c.named_types) {
    resolve(c, named,
            std::visit([](const auto* syntax) { return syntax->name.span; }, named.syntax));
  }
  for (const NamedType& named : c.named_types) {
    const ir::Type& type = c.ir[named.type];
    Set<TypeId> seen;
    if (type.kind != ir::TypeKind::boxed || !must_hold(c.ir, named.type, named.type, seen))
      continue;
    c.diags
        .error("V52", c.ir[type.data].span, "the type `{}` contains itself", c.ir[type.data].name)
        .help("put a `Vec` or an `Option` in between");
    // It has no finite default.
    c.ir.types.fill_box(named.type, ir::kInvalid);
  }
}

}  // namespace cambrian::check
