#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <vector>

#include "cli/options.h"

namespace cambrian::cli {

inline unsigned thread_count(const Options& options) {
  return options.jobs.value_or(std::max(std::thread::hardware_concurrency(), 1U));
}

/// Calls `work` with each number below `count`, on this thread and up to `threads - 1` more.
inline void in_parallel(std::size_t count, unsigned threads,
                        const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min<std::size_t>(threads, count); ++i) {
    others.push_back(std::async(std::launch::async, take_turns));
  }
  take_turns();
  for (std::future<void>& other : others) other.get();
}

}  // namespace cambrian::cli
