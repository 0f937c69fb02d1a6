#include "goals.h"

#include <fmt/format.h>

#include <cstdio>

namespace cambrian::bench {

void report(std::string_view what, const std::string& measured, double ratio, Bound bound,
            double goal) {
  const bool is_met = bound == Bound::at_least ? ratio >= goal : ratio <= goal;
  fmt::print("{:<46} {:<34} {:>7.2f}  {} {:<4} {}\n", what, measured, ratio,
             bound == Bound::at_least ? ">=" : "<=", goal, is_met ? "met" : "MISSED");
  std::fflush(stdout);
}

std::string in_milliseconds(double a, double b) {
  return fmt::format("{:.1f} ms / {:.1f} ms", a * 1000, b * 1000);
}
std::string in_megabytes(double a, double b) { return fmt::format("{:.1f} MB / {:.1f} MB", a, b); }
std::string in_rates(double a, double b) {
  return fmt::format("{} / {} a second", fmt::group_digits(static_cast<std::uint64_t>(a)),
                     fmt::group_digits(static_cast<std::uint64_t>(b)));
}

}  // namespace cambrian::bench
