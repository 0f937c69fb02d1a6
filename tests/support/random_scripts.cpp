#include "testing/random_scripts.h"

#include "support/text.h"
#include "testing/snapshots.h"
#include "testing/terms.h"

namespace cambrian::testing::generator {
namespace {

constexpr std::size_t kCallsInStage = 7;

class ScriptWriter {
 public:
  explicit ScriptWriter(Draft& draft)
      : draft_(draft),
        dice_(draft.dice),
        subject_(draft.entities[0]),
        sees_inside_(dice_.chance(50)) {}

  Script write(std::size_t stages) {
    write_head();
    write_construction();
    for (; stages > 0; --stages) {
      for (std::size_t i = 0; i < kCallsInStage; ++i) {
        write_context();
        write_call(true);
      }
      for (std::size_t i = 0; i < draft_.entities.size(); ++i) ask_for_state(i);
    }
    script_.finale = script_.lines.size();
    for (int i = 0; i < 3; ++i) write_call(false);
    return script_;
  }

 private:
  void step(const Text& text) { script_.lines.push_back({.text = text}); }
  void ask(Line::Kind kind, const Typed& what = {}) {
    script_.lines.push_back({.kind = kind, .text = what.text, .type = what.type});
  }

  Text settings(const Entity& entity) {
    Texts pins = entity.identity_pins();
    for (const Typed& member : entity.members) {
      if (sees_inside_ && dice_.chance(30))
        pins.push_back(member.text + ": " + draft_.datum(member.type));
    }
    return pins.empty() ? "" : " with { " + join(pins) + " }";
  }

  Text arguments(const Typeds& parameters) {
    return join(map_each(parameters, [&](const Typed& parameter) {
      const Typeds fitting =
          those(names_, [&](const Typed& n) { return n.type == parameter.type; });
      if (!fitting.empty() && dice_.chance(30)) return dice_.pick(fitting).text;
      if (sees_inside_ && dice_.chance(8))
        return Terms{draft_, kTestSight, subject_.members, 1}.slot(parameter.type);
      return draft_.literal(parameter.type, kTestSight, 2);
    }));
  }

  /// It is a test, or a property with an instance that is nested or linked.
  void write_head() {
    script_.title = dice_.global("script");
    script_.tail = "}";
    const Text start = fill("for $", {subject_.name});
    if (dice_.chance(70)) {
      const bool skips_from = sees_inside_ && dice_.chance(dice_.has(Feature::guards) ? 45 : 15);
      script_.head = fill("test \"$\" $$$ {", {script_.title, start, skips_from ? " skip from" : "",
                                               settings(subject_)});
      return;
    }
    const Typed input{dice_.fresh("input"), draft_.types.any(&Type::is_public)};
    const Text value = draft_.literal(input.type);
    names_.push_back(input);
    script_.head = fill("property \"$\" ($) $$$ {",
                        {script_.title, formals({input}), start, settings(subject_),
                         dice_.chance(40) ? " ctx { sys::now: 77, msg::sender: 0xa2 }" : ""});
    script_.tail = dice_.chance(50)
                       ? fill("    test { $: $ }\n}", {input.text, value})
                       : fill("}\n#[instantiates(\"$\")]\ntest \"linked\" $ { let $ = $ }",
                              {script_.title, start, input.text, value});
  }

  void write_construction() {
    Texts steps;
    for (std::size_t i = draft_.entities.size(); i-- > 0;) {
      const Entity& entity = draft_.entities[i];
      // The members of the subject are not there to be read yet.
      const Text init_arguments =
          join(map_each(entity.init ? entity.init->parameters : Typeds{},
                        [&](const Typed& p) { return draft_.literal(p.type, kTestSight, 2); }));
      const Text name = dice_.fresh("peer");
      const bool is_deployed = i > 0 || dice_.chance(25);
      if (is_deployed) {
        steps.push_back(fill("deploy $ = $($)$",
                             {name, entity.name, init_arguments, i > 0 ? settings(entity) : ""}));
        peers_.emplace_back(name + ".", i);
      } else if (entity.init && dice_.chance(70)) {
        steps.push_back(fill("$call $($)", {dice_.chance(40) ? "msg { value: 3 } " : "",
                                            entity.init->name, init_arguments}));
      }
      if (dice_.has(Feature::deployments) && !entity.identity.empty()) {
        steps.push_back(fill("let $_made = $", {name, entity.address(2)}));
        peers_.emplace_back(name + "_made.", i);
      }
    }
    if (dice_.chance(85)) steps.emplace_back("sys { balance: 100 }");
    if (dice_.chance(70)) steps.emplace_back("msg { sender: 0xa1 }");
    if (steps.empty() || dice_.chance(85)) {
      for (const Text& text : steps) step(text);
      return;
    }
    const Text title = dice_.global("start");
    script_.head =
        fill("setup \"$\" for $ { $ }\n$", {title, subject_.name, join(steps, " "), script_.head});
    step(fill("use \"$\"", {title}));
  }

  void write_context() {
    if (dice_.chance(15))
      step(fill("msg { sender: $ }",
                {draft_.literal(draft_.types.basic(Kind::account), kTestSight)}));
    if (dice_.chance(dice_.with(Feature::context, 20)))
      step(fill("sys { $: $ }", {dice_.one_of({"now", "block_number", "chainid"}),
                                 dice_.one_of({"2", "3", "1000"})}));
  }

  void write_call(bool asks) {
    const Route route = dice_.pick_recent(those(draft_.routes, &Route::is_public));
    Texts receivers(route.entity == 0 ? 8 : 0);
    for (const auto& [prefix, entity] : peers_) {
      if (entity == route.entity)
        append(receivers, Texts(prefix.ends_with("made.") ? 1 : 4, prefix));
    }
    const bool pays = dice_.chance(route.role == Route::Role::accept ? 70 : 3);
    script_.lines.push_back(
        {.kind = Line::Kind::call,
         .text = fill("$$($)", {dice_.pick(receivers), route.name, arguments(route.parameters)}),
         .payment = pays ? fill("msg { value: $ } ", {dice_.one_of({"1", "6", "1000"})}) : ""});
    if (route.result != nullptr) ask(Line::Kind::result, {"result", route.result});
    if (!draft_.events.empty()) ask(Line::Kind::logs);
    if (sees_inside_ && dice_.chance(40)) ask(Line::Kind::effects);
    if (!asks || !sees_inside_ || !dice_.chance(10)) return;
    const Typed before = snapshot(draft_, {dice_.pick(subject_.members)}, Use::in_test);
    ask(Line::Kind::old_value, {"old(" + before.text + ")", before.type});
  }

  void ask_for_state(std::size_t index) {
    Entity& entity = draft_.entities[index];
    if (dice_.has(Feature::transfers)) {
      const Text balances = fill("(evm::balance($), evm::balance(0xa1))", {entity.address()});
      ask(Line::Kind::value, {balances, draft_.types.tuple(TypeRefs(2, draft_.types.u256()))});
    }
    if (index == 0 && sees_inside_) {
      for (const Typed& member : entity.members) ask_for_member(member);
      return;
    }
    const Text name = dice_.global("peek");
    const Typed state = snapshot(draft_, entity.members, Use::in_route);
    entity.routes.push_back(
        fill("view $() -> $ => [ return($) ]", {name, state.type->name, state.text}));
    if (index == 0) {
      script_.lines.push_back({.kind = Line::Kind::call, .text = name + "()"});
      ask(Line::Kind::result, {"result", state.type});
    }
    for (const auto& [prefix, of] : peers_) {
      if (of == index && (index > 0 || prefix.ends_with("made.")))
        ask(Line::Kind::value, {prefix + name + "()", state.type});
    }
  }

  void ask_for_member(const Typed& member) {
    const Type& type = *member.type;
    if (type.is_comparable()) {
      ask(Line::Kind::member, member);
    } else if (type.kind == Kind::map && type.parts[1]->is_comparable() && dice_.chance(50)) {
      ask(Line::Kind::entries, member);
    } else {
      ask(Line::Kind::value, snapshot(draft_, {member}, Use::in_test));
    }
  }

  Draft& draft_;
  Dice& dice_;
  const Entity& subject_;
  bool sees_inside_;
  Script script_;
  Typeds names_;
  std::vector<std::pair<Text, std::size_t>> peers_;  ///< `name.`, and the entity.
};

}  // namespace

Script random_script(Draft& draft, std::size_t stages) { return ScriptWriter(draft).write(stages); }

}  // namespace cambrian::testing::generator
