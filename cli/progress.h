#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "search/plan.h"

namespace cambrian::cli {

/// While it lives, Ctrl-C interrupts the search instead of ending the program, and on a terminal a
/// line shows how far a long run has come.
class Progress {
 public:
  explicit Progress(std::size_t test_count);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(Progress&&) = delete;
  ~Progress();

  search::Control& control() { return control_; }
  void finish_test() { ++tests_done_; }

 private:
  void show();

  search::Control control_;
  std::size_t test_count_;
  std::atomic<std::size_t> tests_done_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool is_over_ = false;
  std::thread display_;
};

}  // namespace cambrian::cli
