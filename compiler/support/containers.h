#pragma once

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <type_traits>
#include <utility>
#include <vector>

namespace cambrian {

/// Both iterate in order of insertion, which keeps output the same from run to run.
template <class Key, class Value>
using Map = ankerl::unordered_dense::map<Key, Value>;
template <class Key>
using Set = ankerl::unordered_dense::set<Key>;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

/// Values addressed by a typed id. References stay valid as it grows.
template <class Id, class Value>
class Store {
 public:
  Id add(Value value) {
    values_.push_back(std::move(value));
    return static_cast<Id>(values_.size() - 1);
  }
  Value& operator[](Id id) { return values_[index_of(id)]; }
  const Value& operator[](Id id) const { return values_[index_of(id)]; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] std::vector<Id> ids() const {
    std::vector<Id> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Id>(i);
    return all;
  }

 private:
  std::deque<Value> values_;
};

/// The results of `function` on each item, evaluated in order.
template <class Range, class Function>
auto map_each(const Range& items, const Function& function) {
  std::vector<std::decay_t<decltype(function(*std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(function(item));
  return results;
}

template <class Range, class Item>
bool contains(const Range& items, const Item& item) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

template <class Item, class Range>
void append(std::vector<Item>& items, const Range& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

}  // namespace cambrian
