#pragma once

#include "testing/draft.h"

namespace cambrian::testing::generator {

/// One line of a concrete test, which does not yet say what to expect.
struct Line {
  enum class Kind : std::uint8_t {
    step,
    call,    ///< Its text is what follows `call`.
    result,  ///< The rest ask about the latest call.
    logs,
    effects,
    old_value,
    value,    ///< Its text is an expression.
    member,   ///< Its text is a path for `expect state`.
    entries,  ///< Its text is the name of a map.
  };

  Kind kind = Kind::step;
  Text text;
  TypeRef type = nullptr;  ///< Of what it asks for.
  Text payment;            ///< The step that makes a call carry value.

  [[nodiscard]] bool is_question() const { return kind > Kind::call; }
  [[nodiscard]] bool needs_success() const { return is_question() && kind <= Kind::old_value; }
};

struct Script {
  Text title;
  Text head;  ///< All that comes before its lines.
  std::vector<Line> lines;
  /// From here on there are only calls, one of which may end the test in a failure.
  std::size_t finale = 0;
  Text tail;
};

/// A concrete test. Each stage makes some calls and then asks for the whole state. Half of the
/// tests see the subject only from outside, and so run the contract as it is deployed.
Script random_script(Draft& draft, std::size_t stages);

/// A fuzzed property or an invariant that is meant to fail, with the state in its reason.
Text random_search(Draft& draft);

}  // namespace cambrian::testing::generator
