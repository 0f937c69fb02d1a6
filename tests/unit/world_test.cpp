#include "engine/world.h"

#include <gtest/gtest.h>

#include <random>

namespace cambrian::engine {
namespace {

ir::Value contents(const World& world, Handle map) {
  ir::Value value;
  for (const Table::Entry& entry : world.table(map).entries()) {
    value.keys.push_back(entry.key);
    value.values.push_back({.word = entry.value});
  }
  return value;
}

// The sizes cross the one at which a table starts to hash.
TEST(World, MapsMatchAPlainListAndUndoRestoresThem) {
  std::mt19937_64 random(1);
  World world(1, false);
  for (int round = 0; round < 300; ++round) {
    world.reset();
    const Handle map = world.new_map();
    const std::uint64_t keys = 1 + (random() % 80);
    ir::Value model;
    const auto change = [&] {
      for (int i = 0; i < 150; ++i) {
        const Word key = Word{random() % keys} << 190U;
        if (random() % 3 == 0) {
          world.erase(map, key);
          model.remove(key);
        } else {
          world.put(map, key, i);
          model.insert(key, {.word = i});
        }
        ASSERT_EQ(contents(world, map), model);
        for (std::size_t at = 0; at < model.keys.size(); ++at)
          ASSERT_EQ(world.table(map).find(model.keys[at]), at);
      }
    };
    change();
    world.store(0, 1);
    const ir::Value before = model;
    world.start_journal();
    change();
    world.store(0, 2);
    world.undo();
    ASSERT_EQ(contents(world, map), before);
    ASSERT_EQ(world.load(0), 1);
    model = before;
    change();
  }
}

}  // namespace
}  // namespace cambrian::engine
