#include "check/property_parts.h"

// `instantiates`, and the order in which tests, properties and invariants are checked.
namespace cambrian::check {
namespace {

using Target = std::variant<const ast::Property*, const ast::Invariant*>;

const ast::Attribute* link_of(const std::vector<ast::Attribute>& attributes) {
  const auto found = std::ranges::find_if(attributes, [](const ast::Attribute& attribute) {
    return attribute.name.text == "instantiates" && attribute.text;
  });
  return found == attributes.end() ? nullptr : &*found;
}

bool fits(std::string_view title, std::string_view wanted) {
  return title.starts_with(wanted) && (title.size() == wanted.size() ||
                                       title[wanted.size()] == ' ' || title[wanted.size()] == '_');
}

void index_targets(Context& c) {
  for (const ast::Property& other : c.syntax.properties) {
    if (!other.is_test && link_of(other.attributes) == nullptr)
      c.claims_titled.emplace(other.title.text, &other);
  }
  for (const ast::Invariant& other : c.syntax.invariants) {
    if (link_of(other.attributes) == nullptr) c.claims_titled.emplace(other.title.text, &other);
  }
}

/// Empty after an error.
std::optional<Target> find_target(Context& c, const ast::Attribute& link, ast::Name entity) {
  const std::string_view wanted = link.text.value_or(ast::Name{}).text;
  if (wanted.empty()) {
    c.diags.error("T25", link.span, "`instantiates` needs the title of its target");
    return std::nullopt;
  }
  if (c.claims_titled.empty()) index_targets(c);
  const auto is_of_entity =
      Overloaded{[&](const ast::Property* other) { return other->entity.text == entity.text; },
                 [&](const ast::Invariant* other) {
                   return other->participants[0].entity.text == entity.text;
                 }};
  std::vector<Target> found;
  for (auto at = c.claims_titled.lower_bound(wanted);
       at != c.claims_titled.end() && at->first.starts_with(wanted); ++at) {
    if (fits(at->first, wanted) && std::visit(is_of_entity, at->second))
      found.push_back(at->second);
  }
  if (found.size() == 1) return found[0];
  if (found.empty()) {
    c.diags.error("T29", link.span, "no property or invariant of `{}` has such a title",
                  entity.text);
  } else {
    c.diags.error("T26", link.span, "{} titles begin like this", found.size())
        .help("write more of the one you mean");
  }
  return std::nullopt;
}

template <class Wanted>
const Wanted* target_as(Context& c, const ast::Attribute& link, ast::Name entity) {
  const std::optional<Target> target = find_target(c, link, entity);
  if (!target) return nullptr;
  if (const auto* const wanted = std::get_if<const Wanted*>(&*target)) return *wanted;
  c.diags.error("T33", link.span, "only an invariant instantiates an invariant, and nothing else");
  return nullptr;
}

/// Null after an error.
const ast::Invariant* target_of(Context& c, const ast::Invariant& copy,
                                const ast::Attribute& link) {
  const auto* const target = copy.names_instances()
                                 ? &copy
                                 : target_as<ast::Invariant>(c, link, copy.participants[0].entity);
  if (target == nullptr || !target->names_instances()) return target;
  c.diags.error("T32", link.span, "`instantiates` works only for an invariant of one entity");
  return nullptr;
}

ast::Invariant copy_of(Context& c, const ast::Invariant& target, const ast::Invariant& copy) {
  ast::Invariant merged = target;
  bool adds = !copy.actions.empty() || copy.attributes.size() > 1;
  const auto replace = [&](auto clauses) {
    if ((copy.*clauses).empty()) return;
    merged.*clauses = copy.*clauses;
    adds = true;
  };
  using Clauses = ast::Invariant;
  std::apply([&](auto... kinds) { (replace(kinds), ...); },
             std::tuple{&Clauses::inits, &Clauses::context, &Clauses::deployers, &Clauses::senders,
                        &Clauses::excluded_senders, &Clauses::excluded_routes, &Clauses::tracked,
                        &Clauses::derived, &Clauses::checks});
  append(merged.actions, copy.actions);
  // Of two attributes with one name, the later counts.
  append(merged.attributes, copy.attributes);
  merged.title = copy.title;
  merged.span = copy.span;
  if (!adds && copy.title.text == target.title.text) {
    c.diags.warning("W12", copy.span, "this linked invariant adds nothing to its target");
  }
  return merged;
}

void check_properties(Context& c) {
  Map<const ast::Property*, std::vector<Link>> links;
  std::vector<std::tuple<const ast::Property*, ir::EntityId, std::optional<std::string>>> unlinked;
  for (const ast::Property& syntax : c.syntax.properties) {
    const std::optional<std::string> tag =
        Attributes(c, syntax.attributes, {"tag", "instantiates"}).text("tag");
    const ir::EntityId* const subject = c.find_own_entity(syntax.entity, "T1");
    if (subject == nullptr) continue;
    const ast::Attribute* const link = link_of(syntax.attributes);
    if (link == nullptr) {
      unlinked.emplace_back(&syntax, *subject, tag);
    } else if (const auto* const target = target_as<ast::Property>(c, *link, syntax.entity)) {
      links[target].push_back({.syntax = &syntax, .tag = tag});
    }
  }
  for (const auto& [syntax, subject, tag] : unlinked)
    check_property(c, *syntax, subject, tag, links[syntax]);
}

void check_invariants(Context& c) {
  Set<const ast::Invariant*> copied;
  for (const ast::Invariant& syntax : c.syntax.invariants) {
    const ast::Attribute* const link = link_of(syntax.attributes);
    const ast::Invariant* const target = link == nullptr ? nullptr : target_of(c, syntax, *link);
    if (target == nullptr) continue;
    copied.insert(target);
    check_invariant(c, copy_of(c, *target, syntax));
  }
  for (const ast::Invariant& syntax : c.syntax.invariants) {
    if (link_of(syntax.attributes) == nullptr && !copied.contains(&syntax))
      check_invariant(c, syntax);
  }
}

}  // namespace

std::optional<ast::Invariant> resolve_invariant(Context& c, const ast::Invariant& syntax) {
  const ast::Attribute* const link = link_of(syntax.attributes);
  if (link == nullptr) return syntax;
  const ast::Invariant* const target = target_of(c, syntax, *link);
  return target == nullptr ? std::nullopt : std::optional{copy_of(c, *target, syntax)};
}

void check_tests(Context& c) {
  check_setups(c);
  check_properties(c);
  check_invariants(c);
  std::ranges::stable_sort(c.program.claims, {}, [](const auto& claim) {
    const Span span = std::visit([](const auto& each) { return each.header.span; }, claim);
    return std::pair{span.file, span.begin};
  });
}

}  // namespace cambrian::check
