#include "engine/collections.h"

#include <gtest/gtest.h>

#include <random>

#include "ir/value.h"

namespace cambrian::engine {
namespace {

void expect_contents(Collections& collections, Handle map, const ir::Value& model) {
  const Table& table = collections[map];
  ASSERT_EQ(table.size(), model.keys.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    ASSERT_EQ(table.find(model.keys[i].word), &table.entries()[i]);
    ASSERT_EQ(table.entries()[i].value, model.values[i].word);
  }
}

// The sizes cross the one at which a table starts to hash, and old versions are used often enough
// to get tables of their own.
TEST(Collections, EveryVersionOfAMapKeepsItsEntries) {
  std::mt19937_64 random(1);
  Collections collections;
  for (int round = 0; round < 60; ++round) {
    collections.reset();
    const std::uint64_t keys = 1 + (random() % 80);
    std::vector<std::pair<Handle, ir::Value>> versions{{}};
    for (std::uint64_t i = 0; i < 300; ++i) {
      auto [map, model] =
          random() % 10 == 0 ? versions[random() % versions.size()] : versions.back();
      const Word key = Word{random() % keys} << 190U;
      if (random() % 3 == 0) {
        map = collections.erase(map, key);
        model.remove({.word = key});
      } else {
        map = collections.put(map, key, i);
        model.insert({.word = key}, {.word = i});
      }
      versions.emplace_back(map, std::move(model));
      const auto& [other, expected] = versions[random() % versions.size()];
      expect_contents(collections, other, expected);
    }
  }
}

TEST(Collections, AFrozenVectorOutlastsChangesAndResets) {
  Collections collections;
  const auto [constant, table] = collections.create(false);
  table.push(0, 7);
  collections.freeze();
  for (int round = 0; round < 2; ++round) {
    collections.reset();
    const Handle changed = collections.replace(collections.push(constant, 8), 0, 9);
    EXPECT_EQ(collections[changed].entries()[0].value, 9);
    EXPECT_EQ(collections[changed].size(), 2);
    EXPECT_EQ(collections[constant].entries()[0].value, 7);
    EXPECT_EQ(collections[constant].size(), 1);
  }
}

}  // namespace
}  // namespace cambrian::engine
