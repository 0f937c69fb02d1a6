#pragma once

#include "testing/terms.h"

namespace cambrian::testing::generator {

/// Makes the body of one route.
class Actions {
 public:
  Actions(Draft& draft, const Route& route) : draft_(draft), dice_(draft.dice), route_(route) {}

  /// What it binds is added to `scope`. The last phase ends by returning the result.
  Text phase(Terms& scope, bool is_last);
  /// `throw …`
  Text failure(const Terms& scope);
  /// The `var`s of the phases so far.
  [[nodiscard]] const Typeds& captured() const { return captured_; }

 private:
  struct Nesting {
    unsigned depth = 0;
    bool is_in_loop = false;
  };

  Text action(Terms& scope, Nesting nesting);
  Text branch(const Terms& scope, Nesting nesting);
  Text exit(const Terms& scope);
  Text emit(const Terms& scope);
  Signal declare(bool is_event);
  Text send(Terms& scope, Nesting nesting, const Route& target, const Text& destination);
  Text send_as_extern(Terms& scope, Nesting nesting, const Route& actual);
  Route getter(std::size_t entity);
  Route mistaken(Route route);
  Text send_to_self(const Terms& scope);
  Text transfer(const Terms& scope);
  Text call_data(const Route& target);
  Text deploy(const Terms& scope);
  Text destination(const Terms& scope, std::size_t entity);
  Text payment(const Terms& scope);

  Draft& draft_;
  Dice& dice_;
  const Route& route_;
  Typeds captured_;
  bool has_deployed_ = false;
  bool has_sent_to_self_ = false;
};

}  // namespace cambrian::testing::generator
