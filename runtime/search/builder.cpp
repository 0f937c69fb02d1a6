#include "search/builder.h"

namespace cambrian::search {
namespace {

using Kind = Shape::Kind;

/// Null if it is open or missing.
const Choice* part_of(const Choice* given, std::size_t position) {
  if (given == nullptr || position >= given->parts.size()) return nullptr;
  return given->parts[position].shape == nullptr ? nullptr : &given->parts[position];
}

/// Makes room for so many parts, so that none moves while the rest are added.
void start(Choice* record, const Shape& shape, const Word& word, std::size_t parts) {
  if (record == nullptr) return;
  record->shape = &shape;
  record->word = word;
  record->parts.clear();
  record->parts.reserve(parts);
}

Choice* next_part(Choice* record) {
  return record == nullptr ? nullptr : &record->parts.emplace_back();
}

}  // namespace

void Builder::prepare_record(const Shape& shape, std::size_t variant) {
  start(record_, shape, variant, 0);
  record_->parts.resize(shape.variants[variant].size());
  if (!record_->parts.empty() && shape.variants[variant].back()->kind == Kind::trace) {
    record_->parts.back().shape = shape.variants[variant].back();
  }
}

Word Builder::draw(const engine::DrawSite& site) {
  const Shape& shape = *fields_[site.input];
  const bool is_plain = given_ == nullptr && record_ == nullptr && shape.kind == Kind::word;
  if (!is_plain || site.among) return draw_in_general(site);
  if (!site.has_range) return chooser_->word(shape.domain, site);
  Domain range = shape.domain.within(0, 0);
  engine::copy_limbs(range.low, machine_[site.low]);
  engine::copy_limbs(range.high, machine_[site.high]);
  return chooser_->word(range, site);
}

[[gnu::noinline]] Word Builder::draw_in_general(const engine::DrawSite& site) {
  site_ = &site;
  const Shape& shape = *fields_[site.input];
  const Choice* const given = part_of(given_, site.input);
  Choice* const record = record_ == nullptr ? nullptr : &record_->parts[site.input];
  Word built;
  if (site.among) {
    built = listed(shape, machine_[*site.among].low(), given, record);
  } else if (site.has_range) {
    built =
        word(shape, shape.domain.within(machine_[site.low], machine_[site.high]), given, record);
  } else {
    built = build(shape, given, record);
  }
  if (listener_ != nullptr && record != nullptr) listener_->on_draw(site, *record, built);
  return built;
}

Word Builder::build(const Shape& shape, const Choice* given, Choice* record) {
  if (shape.kind == Kind::word) return word(shape, shape.domain, given, record);
  if (shape.kind == Kind::structure) return structure(shape, given, record);
  if (shape.kind == Kind::text && given == nullptr) {
    if (const std::optional<Word> known = chooser_->text(shape))
      return taken(shape, *known, record);
  }
  return sequence(shape, given, record);
}

Word Builder::word(const Shape& shape, const Domain& domain, const Choice* given, Choice* record) {
  const Word chosen =
      given != nullptr ? domain.nearest(given->word) : chooser_->word(domain, *site_);
  if (given != nullptr && chooser_ != nullptr) chooser_->remember(shape, chosen);
  start(record, shape, chosen, 0);
  return chosen;
}

Word Builder::structure(const Shape& shape, const Choice* given, Choice* record) {
  std::size_t variant = given != nullptr ? given->word.low() : 0;
  if (given == nullptr && shape.variants.size() > 1) {
    variant = chooser_->one_of(shape.variants.size(), shape.is_recursive);
  }
  const Shape::Fields& fields = shape.variants[variant];
  start(record, shape, variant, fields.size());
  const ir::Type& type = (*machine_.program().ir)[shape.type];
  engine::Heap& heap = machine_.heap();
  const engine::Handle row = heap.new_row(1 + type.fields.size());
  heap.fill(row, 0, variant);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    heap.fill(row, engine::payload_start(type, variant) + i,
              build(*fields[i], part_of(given, i), next_part(record)));
  }
  return row;
}

Word Builder::sequence(const Shape& shape, const Choice* given, Choice* record) {
  const std::size_t size = given != nullptr ? given->parts.size() : chooser_->size(shape, *site_);
  start(record, shape, 0, size);
  if (size == 0) return 0;
  const Shape& element = *shape.element;
  if (shape.kind == Kind::text) {
    std::string text;
    for (std::size_t i = 0; i < size; ++i) {
      append_element(text, element.domain, build(element, part_of(given, i), next_part(record)));
    }
    const Word handle = machine_.heap().intern(std::move(text));
    if (chooser_ != nullptr) chooser_->remember(shape, handle);
    return handle;
  }
  const auto [handle, table] = machine_.heap().collections.create(shape.kind == Kind::map);
  for (std::size_t i = 0; i < size; ++i) {
    if (shape.kind == Kind::map) {
      add_entry(element, i, table, part_of(given, i), record);
    } else {
      table.push(0, build(element, part_of(given, i), next_part(record)));
    }
  }
  return handle;
}

/// An entry whose key the map already has is left out.
void Builder::add_entry(const Shape& entry, std::size_t position, engine::Table& table,
                        const Choice* given, Choice* record) {
  const Shape::Fields& fields = entry.variants[0];
  Choice* const recorded = next_part(record);
  start(recorded, entry, 0, 2);
  const std::optional<Word> likely =
      part_of(given, 0) == nullptr ? chooser_->key(*fields[0], *site_, position) : std::nullopt;
  const Word key = likely ? taken(*fields[0], *likely, next_part(recorded))
                          : build(*fields[0], part_of(given, 0), next_part(recorded));
  if (table.find(key) == nullptr) {
    table.push(key, build(*fields[1], part_of(given, 1), next_part(recorded)));
  } else if (record != nullptr) {
    record->parts.pop_back();
  }
}

Word Builder::taken(const Shape& shape, const Word& value, Choice* record) {
  if (record == nullptr) return value;
  *record = shape.kind == Kind::word
                ? Choice{.shape = &shape, .word = value}
                : to_choice(shape, machine_.heap().value_of(shape.type, value));
  return value;
}

/// A given choice that the list lacks becomes the element before it, or else the simplest.
Word Builder::listed(const Shape& shape, engine::Handle list, const Choice* given, Choice* record) {
  engine::Collections& collections = machine_.heap().collections;
  const std::size_t size = collections[list].size();
  const auto element = [&](std::size_t i) { return collections[list].entries()[i].value; };
  const auto is_open = [](const Choice* node) {
    return std::ranges::any_of(node->parts, [](const Choice& c) { return c.shape == nullptr; });
  };
  Choice wanted = given != nullptr ? *given : Choice{};
  const bool is_given =
      given != nullptr && (wanted.parts.empty() || std::ranges::none_of(nodes_of(wanted), is_open));
  std::size_t chosen = is_given ? 0 : chooser_->one_of(size, false);
  Choice best;
  for (std::size_t i = 0; is_given && i < size; ++i) {
    Choice candidate;
    taken(shape, element(i), &candidate);
    const bool is_better =
        i == 0 || (compare(best, wanted) > 0
                       ? compare(candidate, best) < 0
                       : compare(candidate, best) > 0 && compare(candidate, wanted) <= 0);
    if (!is_better) continue;
    best = std::move(candidate);
    chosen = i;
  }
  if (chooser_ != nullptr) chooser_->remember(shape, element(chosen));
  return taken(shape, element(chosen), record);
}

}  // namespace cambrian::search
