#include "engine/heap.h"

namespace cambrian::engine {
namespace {

constexpr std::size_t kWordBytes = 32;

}  // namespace

Heap::Heap(const ir::Module& ir) : ir_(ir) {
  intern("");
  freeze();
}

void Heap::freeze() {
  collections.freeze();
  frozen_cells_ = cells_.size();
  frozen_texts_ = texts_.size();
}

void Heap::forget_texts() {
  while (texts_.size() > frozen_texts_) texts_.erase(texts_.end() - 1);
}

void Heap::demand(std::size_t steps) {
  if (!spend(static_cast<std::int64_t>(steps))) throw Exhausted();
}

Handle Heap::intern(std::string text) {
  words_made_ += 1 + (text.size() / kWordBytes);
  const auto found = texts_.insert(std::move(text)).first;
  return static_cast<Handle>(found - texts_.begin());
}

bool Heap::equal(ir::TypeId type, const Word& a, const Word& b) {
  std::vector<std::tuple<ir::TypeId, Word, Word>> pending{{type, a, b}};
  while (!pending.empty()) {
    const auto [id, left, right] = pending.back();
    pending.pop_back();
    if (left == right) continue;
    const ir::Type& info = ir_[ir_.unboxed(id)];
    if (info.is_word() || info.is_text()) return false;
    const std::size_t known = pending.size();
    if (info.is_structure()) {
      if (cell(left.low(), 0) != cell(right.low(), 0)) return false;
      for (std::size_t i = 0; i < info.fields.size(); ++i) {
        pending.emplace_back(info.fields[i].type, cell(left.low(), i + 1),
                             cell(right.low(), i + 1));
      }
    } else {
      // The two may be versions that share a table, so one is read after the other.
      for (const Table::Entry& entry : collections[left.low()].entries()) {
        pending.emplace_back(info.value, entry.value, 0);
      }
      const std::vector<Table::Entry>& others = collections[right.low()].entries();
      if (known + others.size() != pending.size()) return false;
      for (std::size_t i = 0; i < others.size(); ++i) {
        std::get<2>(pending[known + i]) = others[i].value;
      }
    }
    demand(4 * (1 + pending.size() - known));
  }
  return true;
}

ir::Value Heap::value_of(ir::TypeId id, const Word& word, unsigned depth) {
  constexpr unsigned kDeepest = 2000;
  constexpr std::size_t kStepsForValue = 64;
  const ir::Type& type = ir_[ir_.unboxed(id)];
  if (depth > kDeepest) throw Exhausted();
  demand(kStepsForValue + (type.is_text() ? text(word.low()).size() / 4 : 0));
  if (type.is_word()) return {.word = word};
  if (type.is_text()) return {.bytes = text(word.low())};
  ir::Value value;
  if (type.is_structure()) {
    value.word = cell(word.low(), 0);
    std::size_t position = payload_start(type, value.word.low());
    for (const ir::Field& field : type.payload(value.word.low())) {
      value.values.push_back(value_of(field.type, cell(word.low(), position++), depth + 1));
    }
    return value;
  }
  // Reading an entry may restore another version of this very collection.
  const std::vector<Table::Entry> entries = collections[word.low()].entries();
  for (const Table::Entry& entry : entries) {
    if (type.kind == ir::TypeKind::map) value.keys.push_back(value_of(type.key, entry.key));
    value.values.push_back(value_of(type.value, entry.value, depth + 1));
  }
  return value;
}

Word Heap::word_of(ir::TypeId id, const ir::Value& value) {
  const ir::Type& type = ir_[ir_.unboxed(id)];
  if (type.is_word()) return value.word;
  demand(1);
  if (type.is_text()) return intern(value.bytes);
  if (type.is_structure()) {
    const std::size_t variant = value.word.low();
    const Handle row = new_row(1 + type.fields.size());
    fill(row, 0, variant);
    for (std::size_t i = 0; i < value.values.size(); ++i) {
      fill(row, payload_start(type, variant) + i,
           word_of(type.payload(variant)[i].type, value.values[i]));
    }
    return row;
  }
  const bool is_map = type.kind == ir::TypeKind::map;
  const auto [handle, table] = collections.create(is_map);
  words_made_ += 2 * value.values.size();
  for (std::size_t i = 0; i < value.values.size(); ++i) {
    const Word key = is_map ? word_of(type.key, value.keys[i]) : Word{};
    table.push(key, word_of(type.value, value.values[i]));
  }
  return handle;
}

}  // namespace cambrian::engine
