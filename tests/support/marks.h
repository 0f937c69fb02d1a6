#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cambrian::testing {

/// A comment in a program of tests/programs that says what must come out:
///   //= "TITLE" passed | gave_up | failed [a=1; b=2] | found [a=1]  (`found`: forge may miss it)
///   //= says "TEXT"                    the reason of the test above holds this text
///   //= prove "TITLE" proved | refuted | true | vacuous
struct Mark {
  bool is_theorem = false;
  std::string title;
  std::string status;
  std::string inputs;
  std::string says;
};

std::vector<Mark> marks_in(std::string_view source);

}  // namespace cambrian::testing
