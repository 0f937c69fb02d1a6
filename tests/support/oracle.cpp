#include "testing/oracle.h"

#include "ir/abi.h"
#include "search/tester.h"
#include "support/hash.h"
#include "support/text.h"
#include "testing/random_entities.h"

namespace cambrian::testing::generator {
namespace {

constexpr std::string_view kShown = "expected anything but ";
constexpr std::string_view kShownAgain = ", actual ";
constexpr std::string_view kReverted = "the call reverted with ";
constexpr std::size_t kLongestLiteral = 240;

struct Instance {
  Text entity;
  Text address;  ///< `E.address(…)`
};

std::vector<Instance> instances_of(const Draft& draft) {
  std::vector<Instance> all;
  for (const Entity& entity : draft.entities) {
    for (std::size_t i = 0; i < entity.identities.size(); ++i)
      all.push_back({entity.name, entity.address(i)});
  }
  return all;
}

Text shown_in(const Text& reason) {
  return reason.substr(kShown.size(), (reason.size() - kShown.size() - kShownAgain.size()) / 2);
}

Text address_text(const Word& address) { return "0x" + address.hex(ir::kAddressBits / 4U); }

class Oracle {
 public:
  Oracle(const Draft& draft, const Script& script, cli::Compilation& probe)
      : script_(script), probe_(probe), ir_(probe.ir), test_(probe.ir.tests.at(0)) {
    const std::vector<Instance> instances = instances_of(draft);
    // The script's lines come just before those that ask for addresses, which end its steps.
    first_line_ =
        probe.sources.line(test_.steps.back().span) + 1 - instances.size() - script.lines.size();
    steps_ = std::exchange(test_.steps, {});
    for (std::size_t i = 0; i < instances.size(); ++i) {
      test_.steps =
          those(steps_, [&](const ir::Step& s) { return line_of(s) == script.lines.size() + i; });
      instances_.emplace(shown_in(run().verdict.reason), instances[i]);
    }
    test_.steps.clear();
    transcript_.answers.resize(script.lines.size());
  }

  Transcript consult() {
    std::size_t line = 0;
    for (const ir::Step& step : steps_) {
      // The steps of a header or a set-up stand outside the lines.
      const bool is_inside = line_of(step) < script_.lines.size();
      if (is_inside) line = line_of(step);
      if (line_of(step) == script_.lines.size()) break;
      test_.steps.push_back(step);
      if (step.as<ir::Call>() == nullptr && step.as<ir::Expect>() == nullptr) continue;
      const search::Finding found = run();
      const bool is_answer = is_inside && found.verdict.status == ir::Status::failed &&
                             found.failed_step == test_.steps.size() - 1;
      if (found.verdict.status == ir::Status::passed) {
        if (is_inside && step.as<ir::Call>() != nullptr) note_deeds(line);
      } else if (!is_answer || !note(line, found.verdict.reason)) {
        transcript_.dead_end = line;
        transcript_.dead_end_reason = found.verdict.reason;
        break;
      }
    }
    return transcript_;
  }

 private:
  [[nodiscard]] std::size_t line_of(const ir::Step& step) const {
    return probe_.sources.line(step.span) - first_line_;
  }

  search::Finding run() {
    search::Control control;
    return search::Tester(ir_, test_, control)
        .run(search::plan_for(probe_.project.settings, test_), 0);
  }

  /// The text with each instance's address spelt, since its number differs between engines.
  [[nodiscard]] Text portable(Text text) const {
    for (const auto& [number, instance] : instances_)
      text = replace_all(text, number, fill("address($)", {instance.address}));
    // The draft marks its binders with this character.
    return replace_all(text, "`", "\\x60");
  }

  /// Records why the last step failed, and makes the test go on. False if it cannot.
  bool note(std::size_t line, const Text& reason) {
    Answer& answer = transcript_.answers[line];
    const Line::Kind kind = script_.lines[line].kind;
    if (auto* const call = std::get_if<ir::Call>(&test_.steps.back().node)) {
      if (kind != Line::Kind::call || !reason.starts_with(kReverted)) return false;
      answer.failure = portable(reason.substr(kReverted.size()));
      call->on_revert = ir::Call::OnRevert::go_on;
      return true;
    }
    const ir::Expr& condition = ir_[test_.steps.back().as<ir::Expect>()->condition];
    test_.steps.pop_back();
    if (!reason.starts_with(kShown)) {
      answer.failure = reason;
      return script_.lines[line].is_question();
    }
    const ir::TypeId type = ir_.type_of(condition.operands[0]);
    const ir::Value value = ir::parse_value(ir_, type, shown_in(reason)).value();
    answer.value = portable(ir::format_expression(ir_, type, value));
    if (kind == Line::Kind::entries) {
      const std::vector<ir::Field>& pair = ir_[ir_[type].value].fields;
      for (const ir::Value& entry : value.values) {
        answer.items.push_back(
            portable(fill("$ => $", {ir::format_expression(ir_, pair[0].type, entry.values[0]),
                                     ir::format_expression(ir_, pair[1].type, entry.values[1])})));
      }
    } else if (answer.value.size() > kLongestLiteral && script_.lines[line].type->is_portable()) {
      answer.digest = "0x" + keccak256(ir::encode(ir_, {&type, 1}, {&value, 1})).hex();
    }
    return true;
  }

  /// Records the logs and effects of the last step, a call that succeeds.
  void note_deeds(std::size_t line) {
    const ir::Steps steps = test_.steps;
    auto& call = std::get<ir::Call>(test_.steps.back().node);
    call.keeps_logs = call.keeps_effects = true;
    test_.steps.push_back({.node = ir::Expect{ir_.truth(false)}, .span = steps.back().span});
    const search::Finding found = run();
    test_.steps = steps;
    for (++line; line < script_.lines.size() && script_.lines[line].is_question(); ++line) {
      Texts& items = transcript_.answers[line].items;
      if (script_.lines[line].kind == Line::Kind::logs) {
        items = map_each(found.logs, [&](const search::Log& log) {
          return invocation(ir_[log.event].name, ir::types_of(ir_[log.event].fields),
                            log.arguments);
        });
      } else if (script_.lines[line].kind == Line::Kind::effects) {
        items =
            map_each(found.effects, [&](const search::Effect& effect) { return pattern(effect); });
      }
    }
  }

  [[nodiscard]] Text invocation(const Text& name, const std::vector<ir::TypeId>& types,
                                const std::vector<ir::Value>& values) const {
    Texts arguments;
    for (const ir::Value& value : values)
      arguments.push_back(ir::format_value(ir_, types[arguments.size()], value));
    return portable(fill("$($)", {name, join(arguments)}));
  }

  [[nodiscard]] Text pattern(const search::Effect& effect) const {
    if (effect.is_deployment) return "..";
    const Text number = address_text(effect.destination);
    const auto instance = instances_.find(number);
    for (const ir::RouteId id : ir_.routes.ids()) {
      const ir::Route& route = ir_[id];
      if (instance == instances_.end() || route.role != ir::Route::Role::ordinary ||
          ir_[route.owner.value()].name != instance->second.entity ||
          !effect.data.starts_with(ir::selector(ir::signature(ir_, id)))) {
        continue;
      }
      const std::vector<ir::TypeId> types = ir_.types_of(route.parameters);
      const std::string data = effect.data.substr(ir::kSelectorSize);
      const auto arguments = ir::decode(ir_, types, data);
      if (arguments && ir::encode(ir_, types, *arguments) == data && effect.value.is_zero())
        return invocation(route.name, types, *arguments) + " ~> " + instance->second.address;
    }
    return fill("~> $ with { value: $ }", {portable(number), effect.value.decimal()});
  }

  const Script& script_;
  const cli::Compilation& probe_;
  ir::Module& ir_;
  ir::Test test_;  ///< The steps so far.
  ir::Steps steps_;
  std::size_t first_line_ = 0;
  Map<Text, Instance> instances_;  ///< By the number of the address, as values show it.
  Transcript transcript_;
};

}  // namespace

Text probe_text(const Line& line) {
  const auto show = [](const Text& value) { return fill("expect $ != $", {value, value}); };
  switch (line.kind) {
    case Line::Kind::step: return line.text;
    case Line::Kind::call: return line.payment + "call " + line.text;
    case Line::Kind::logs:
    case Line::Kind::effects: return "";
    case Line::Kind::entries: return show(line.text + ".iter().collect()");
    case Line::Kind::result:
    case Line::Kind::old_value:
    case Line::Kind::value:
    case Line::Kind::member: return show(line.text);
  }
  return {};
}

Text probe_source(const Draft& draft, const Script& script) {
  Texts lines{script.head};
  append(lines, map_each(script.lines, probe_text));
  for (const Instance& instance : instances_of(draft))
    lines.push_back(probe_text({.kind = Line::Kind::value, .text = instance.address}));
  lines.push_back(script.tail);
  return without_unread_locals(declarations_text(draft) + join(lines, "\n"));
}

Transcript consult(const Draft& draft, const Script& script, cli::Compilation& probe) {
  return Oracle(draft, script, probe).consult();
}

}  // namespace cambrian::testing::generator
