#include "support/text.h"
#include "support/writer.h"
#include "testing/random_scripts.h"
#include "testing/snapshots.h"
#include "testing/terms.h"

namespace cambrian::testing::generator {
namespace {

class SearchWriter {
 public:
  explicit SearchWriter(Draft& draft)
      : draft_(draft), dice_(draft.dice), subject_(draft.entities[0]), members_(subject_.members) {}

  Text write_property() {
    const Route route = dice_.pick(routes_of(0));
    const Typeds inputs = renamed(route.parameters);
    const Text assumed = dice_.chance(25) ? write_assumed_invariant(route) : "";
    {
      const auto body =
          out_.block("property \"{}\" ({}) for {} with {{ {} }}{}", dice_.global("drawn"),
                     formals(inputs), subject_.name, start(subject_), context());
      for (const Entity& peer : std::span{draft_.entities}.subspan(1)) write_peer(peer);
      if (!assumed.empty()) out_.line("assume invariant \"{}\"", assumed);
      if (dice_.chance(40)) out_.line("assume {}", likely(terms().with(inputs)));
      const bool tries = dice_.chance(40);
      out_.line("{} call {}({})", tries ? "try" : "assume", route.name, join(texts_of(inputs)));
      if (tries) members_.push_back({"reverted", draft_.types.basic(Kind::boolean)});
      if (!tries && route.result != nullptr) members_.push_back({"result", route.result});
      out_.line("expect some({}) == none", snapshot(draft_, members_, Use::in_reason).text);
      out_.line("fuzz {{ {} }}", join(bounds(inputs, Terms{draft_, {}, {}, 0})));
    }
    return out_.text();
  }

  Text write_invariant() {
    const bool has_several = draft_.entities.size() > 1;
    const Texts prefixes = has_several ? Texts{"a.", "b."} : Texts{""};
    const Text title = dice_.global("trace");
    const Text subjects = has_several
                              ? fill("{ a: $, b: $ }", {subject_.name, draft_.entities[1].name})
                              : subject_.name;
    const Text attributes = dice_.one_of({"", "", "", " #[with_time]", " #[fail_on_revert]"});
    {
      const auto body = out_.block("invariant \"{}\" for {}{}", title, subjects, attributes);
      members_.clear();
      for (std::size_t i = 0; i < prefixes.size(); ++i) {
        out_.line("init {} {{ {} }}", prefixes[i].substr(0, 1), start(draft_.entities[i]));
        for (const Typed& member : draft_.entities[i].members)
          members_.push_back({prefixes[i] + member.text, member.type});
      }
      write_clauses();
      Typeds shown = members_;
      for (std::size_t i = 0; i < prefixes.size(); ++i) {
        for (const Route& route : routes_of(i)) {
          write_action(prefixes[i], route);
          if (dice_.chance(30))
            shown.push_back({fill("trace::count($)", {route.name}), draft_.types.u256()});
          if (dice_.chance(15))
            shown.push_back(
                {fill("trace::lastWas($)", {route.name}), draft_.types.basic(Kind::boolean)});
        }
      }
      shown.push_back({"sys::now + sys::block_number", draft_.types.u256()});
      if (dice_.chance(30)) out_.line("check {} || true", terms().condition());
      out_.lines(fill(
          "check (if trace::length < $ { none } else { some($) }) == none",
          {std::to_string(dice_.between(2, 5)), snapshot(draft_, shown, Use::in_reason).text}));
    }
    return out_.text();
  }

 private:
  [[nodiscard]] Terms terms() const { return {draft_, kTestSight, members_, 0}; }

  [[nodiscard]] std::vector<Route> routes_of(std::size_t entity) const {
    return those(draft_.routes,
                 [&](const Route& route) { return route.is_public() && route.entity == entity; });
  }

  Typeds renamed(Typeds parameters) {
    for (Typed& parameter : parameters) parameter.text = dice_.fresh("input");
    return parameters;
  }

  static Text likely(const Terms& terms) {
    return fill("$ || $ != 1", {terms.condition(), terms.anything(&Type::is_integer).text});
  }

  /// A drawn `address` may be an instance's, so one whose number matters is never left open.
  Text start(const Entity& entity) {
    Texts entries = entity.identity_pins();
    for (const Typed& member : entity.members) {
      if (dice_.chance(50)) continue;
      const bool is_drawn = !member.type->holds_address && dice_.chance(70);
      entries.push_back(member.text + ": " + (is_drawn ? "*" : pin(member.type)));
    }
    if (entries.empty())
      entries.push_back(entity.members[0].text + ": " + pin(entity.members[0].type));
    return join(entries);
  }

  Text pin(TypeRef type) { return type->holds_account ? draft_.literal(type) : draft_.datum(type); }

  Text context() {
    Texts entries{"sys::balance: 100"};
    for (const char* const entry : {"sys::now: *", "sys::block_number: 9", "msg::sender: *"}) {
      if (dice_.chance(25)) entries.emplace_back(entry);
    }
    return " ctx { " + join(entries) + " }";
  }

  /// `p in …`, for most of the inputs.
  Texts bounds(const Typeds& inputs, const Terms& terms) {
    Texts all;
    for (const Typed& input : inputs) {
      const TypeRef type = input.type;
      if (!type->holds_address && dice_.chance(type->is_integer() ? 20 : 60)) continue;
      const auto item = [&] { return draft_.typed_literal(type); };
      all.push_back(
          input.text + " in " +
          dice_.choose({
              {2, [&] { return fill("array($)", {join(dice_.several(1, 3, item))}); }},
              {when(type->is_integer(), 3), [&] { return dice_.one_of({"0..4", "1..=3"}); }},
              {when(type->is_integer() && terms.sight().world, 2),
               [&] { return fill("0..=($ & 7)", {terms.typed(type)}); }},
          }));
    }
    return all;
  }

  void write_peer(const Entity& peer) {
    const Texts arguments = map_each(peer.init ? peer.init->parameters : Typeds{},
                                     [&](const Typed& p) { return draft_.literal(p.type); });
    out_.line("deploy peer = {}({}) with {{ {} }}", peer.name, join(arguments),
              join(peer.identity_pins()));
  }

  Text write_assumed_invariant(const Route& route) {
    const Text title = dice_.global("assumed");
    const auto body =
        out_.block("invariant \"{}\" for {} #[runs(1)] #[depth(1)]", title, subject_.name);
    out_.line("init {{ {} }}", join(subject_.identity_pins()));
    write_action("", route);
    out_.line("check {}", likely(terms()));
    return title;
  }

  void write_clauses() {
    if (dice_.chance(70)) out_.line("senders {{ 0xa1, 0xa2, 0xa3 }}");
    if (dice_.chance(15)) out_.line("exclude senders {{ 0xa2 }}");
    out_.line("ctx {{ sys::balance: 100{} }}",
              dice_.one_of({"", "", ", msg::value: 2", ", msg::value: *", ", sys::now: 500"}));
    if (dice_.chance(35)) {
      const Typed first = terms().anything();
      out_.line("track {{ let first = {} }}", first.text);
      members_.push_back({"first", first.type});
    }
    if (dice_.chance(30)) {
      Terms body = terms().with({{"n", draft_.types.u8()}}).at_depth(1);
      const TypeRef type = draft_.types.any();
      out_.lines(fill("derived latest(n: u8) -> $ { return $ }", {type->name, body.slot(type)}));
      members_.push_back({"latest(1)", type});
    }
  }

  void write_action(const Text& prefix, const Route& route) {
    const Typeds inputs = renamed(route.parameters);
    const auto body = out_.block("action {}{}({})", prefix, route.name, formals(inputs));
    for (const Text& bound : bounds(inputs, terms())) out_.line("bound {}", bound);
    const Terms scope = terms().with(inputs);
    if (dice_.chance(20)) out_.line("assume {}", likely(scope));
    if (dice_.chance(25)) out_.line("skip if !({})", likely(scope));
    if (dice_.chance(20)) out_.line("advanceTime({})", scope.small(draft_.types.u8(), 100));
  }

  Draft& draft_;
  Dice& dice_;
  const Entity& subject_;
  Typeds members_;  ///< All that tells of the state.
  Writer out_;
};

}  // namespace

Text random_search(Draft& draft) {
  SearchWriter writer(draft);
  return draft.dice.chance(35) ? writer.write_property() : writer.write_invariant();
}

}  // namespace cambrian::testing::generator
