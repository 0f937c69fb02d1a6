#include "check/coverage.h"

#include <fmt/format.h>

#include <set>

#include "support/text.h"

namespace cambrian::check {
namespace {

const Shape& anything() {
  static const Shape kAnything;
  return kAnything;
}

/// The row for values whose next part has this head, or any other if there is none. Empty if the
/// row takes no such value.
std::optional<std::vector<const Shape*>> narrowed(std::vector<const Shape*> row,
                                                  std::optional<Word> head, std::size_t arity) {
  const Shape& next = *row.back();
  row.pop_back();
  if (next.head && next.head != head) return std::nullopt;
  for (std::size_t i = 0; i < arity; ++i) row.push_back(next.head ? &next.parts[i] : &anything());
  return row;
}

}  // namespace

bool Coverage::is_useful(const std::vector<Row>& rows, const Row& candidate,
                         std::vector<ir::TypeId> types) const {
  if (rows.empty() || candidate.empty()) return rows.empty();
  const ir::TypeId id = ir_.unboxed(types.back());
  const ir::Type& type = ir_[id];
  types.pop_back();
  const auto is_useful_for = [&](std::optional<Word> head) {
    std::vector<ir::TypeId> inner = types;
    if (head && type.is_structure()) append(inner, ir::types_of(type.payload(head->low())));
    const std::size_t arity = inner.size() - types.size();
    std::vector<Row> left;
    for (const Row& row : rows) {
      if (auto kept = narrowed(row, head, arity)) left.push_back(std::move(*kept));
    }
    return is_useful(left, narrowed(candidate, head, arity).value_or(Row{}), std::move(inner));
  };
  if (candidate.back()->head) return is_useful_for(candidate.back()->head);
  std::set<Word> heads;
  for (const Row& row : rows) {
    if (row.back()->head) heads.insert(*row.back()->head);
  }
  const Word last = type.kind == ir::TypeKind::tuple ? Word{} : ir_.max_of(id) - type.number.min();
  const bool names_all =
      type.variants.empty() ? last < heads.size() : heads.size() == type.variants.size();
  return names_all ? std::ranges::any_of(heads, is_useful_for) : is_useful_for(std::nullopt);
}

bool Coverage::is_useful(const Shape& shape) const {
  return is_useful(map_each(arms_, [](const Shape& arm) { return Row{&arm}; }), {&shape}, {type_});
}

bool Coverage::add(Shape shape) {
  if (!is_useful(shape)) return false;
  arms_.push_back(std::move(shape));
  return true;
}

std::vector<std::string> Coverage::missing() const {
  if (!is_useful(anything())) return {};
  const ir::Type& type = ir_[ir_.unboxed(type_)];
  if (type_ == ir::kBool) return {is_useful({.head = Word{}}) ? "`false`" : "`true`"};
  if (type.variants.empty()) return {"`_`"};
  std::vector<std::string> patterns;
  for (std::size_t i = 0; i < type.variants.size(); ++i) {
    const ir::Variant& variant = type.variants[i];
    if (!is_useful({.head = i, .parts = std::vector<Shape>(variant.count)})) continue;
    const std::string name = type.kind == ir::TypeKind::option
                                 ? uncapitalized(variant.name)
                                 : fmt::format("{}::{}", ir_[type.data].name, variant.name);
    const std::string parts = join(std::vector<std::string>(variant.count, "_"));
    patterns.push_back(parts.empty() ? fmt::format("`{}`", name)
                                     : fmt::format("`{}({})`", name, parts));
  }
  return patterns;
}

}  // namespace cambrian::check
