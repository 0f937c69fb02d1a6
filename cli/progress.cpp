#include "cli/progress.h"

#include <fmt/format.h>

#include <chrono>
#include <csignal>

#include "cli/terminal.h"

namespace cambrian::cli {
namespace {

std::atomic<search::Control*> interruptible = nullptr;

/// A second Ctrl-C ends the program as usual.
extern "C" void interrupt(int signal) {
  if (search::Control* const control = interruptible.load()) control->interrupted = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

Progress::Progress(std::size_t test_count) : test_count_(test_count) {
  interruptible = &control_;
  std::signal(SIGINT, interrupt);
  if (is_lively(stderr)) display_ = std::thread([this] { show(); });
}

Progress::~Progress() {
  std::signal(SIGINT, SIG_DFL);
  interruptible = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
  }
  wake_.notify_one();
  if (display_.joinable()) display_.join();
}

void Progress::show() {
  constexpr std::chrono::milliseconds kInterval{250};
  constexpr const char* kEraseLine = "\r\x1b[K";
  const auto start = std::chrono::steady_clock::now();
  bool is_shown = false;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kInterval, [this] { return is_over_; })) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const std::string line =
        fmt::format("{}{} of {} tests done, {} cases, {:.0f} s", kEraseLine, tests_done_.load(),
                    test_count_, fmt::group_digits(control_.cases.load()), elapsed.count());
    std::fputs(line.c_str(), stderr);
    is_shown = true;
  }
  if (is_shown) std::fputs(kEraseLine, stderr);
}

}  // namespace cambrian::cli
