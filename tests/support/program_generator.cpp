#include "testing/program_generator.h"

#include <cstdlib>

#include "support/containers.h"
#include "support/text.h"
#include "support/writer.h"
#include "testing/expression_generator.h"

namespace cambrian::testing {
namespace {

using Kind = GeneratedType::Kind;

std::string formals(const std::vector<Named>& parameters) {
  return join(map_each(parameters,
                       [](const Named& p) { return fmt::format("{}: {}", p.text, p.type->name); }));
}

std::string names(const std::vector<Named>& parameters) {
  return join(map_each(parameters, [](const Named& p) { return p.text; }));
}

std::vector<TypeRef> types_of(const std::vector<Named>& parameters) {
  return map_each(parameters, [](const Named& p) { return p.type; });
}

std::vector<Named> joined(std::vector<Named> first, const std::vector<Named>& second) {
  append(first, second);
  return first;
}

/// Going through a function keeps a chain that starts at an empty map from being refused.
void write_identities(Writer& out) {
  out.line("enum Mode {{ A, B, C }}");
  for (std::size_t i = 0; i < map_types().size(); ++i)
    out.line("pure fn same{0}(m: {1}) -> {1} {{ m }}", i, map_types()[i]->name);
}

std::string as_result(TypeRef type, const std::string& expression) {
  if (type->kind != Kind::map) return expression;
  return fmt::format("same{}({})", std::ranges::find(map_types(), type) - map_types().begin(),
                     expression);
}

class ProgramWriter {
 public:
  explicit ProgramWriter(std::uint64_t seed) : g_(seed) {}

  std::string run() {
    write_identities(out_);
    out_.line("error Refused(code: i16, who: address);");
    out_.line("event Noted(indexed mode: Mode, amount: u64);");
    for (int i = 0; i < 4; ++i)
      write_function(fmt::format("f{}", i), "pure fn {}({}) -> {} {{ {} }}", {});
    members_ = named("m", 5, word_types());
    append(members_, named("map", 3, map_types()));
    {
      const auto entity = out_.block("entity Subject");
      write_function("@g", "macro {}({}) -> {} = {{ {} }}", members_);
      {
        const auto routes = out_.block("routes");
        for (int i = 0; i < 6; ++i) write_route(fmt::format("r{}", i));
      }
      for (const Named& member : members_) write_member(member);
    }
    g_.callables.pop_back();
    for (int i = 0; i < 24; ++i) write_test(i);
    return out_.text();
  }

 private:
  struct Route {
    std::string name;
    std::vector<Named> parameters;
    TypeRef result;
    bool has_phases;
  };

  std::vector<Named> named(std::string_view stem, std::size_t count,
                           const std::vector<TypeRef>& types) {
    std::vector<Named> all;
    all.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      all.push_back({.text = fmt::format("{}{}", stem, i), .type = g_.pick(types)});
    return all;
  }

  void write_function(const std::string& name, std::string_view form,
                      const std::vector<Named>& state) {
    std::vector<Named> parameters = named("p", 1 + g_.below(3), word_types());
    if (g_.chance(50)) parameters.push_back({.text = "book", .type = g_.pick(map_types())});
    const TypeRef result = g_.chance(50) ? parameters.back().type : g_.pick(word_types());
    g_.scope = joined(parameters, state);
    const std::string body = g_.expression(result, 3);
    out_.lines(fmt::format(fmt::runtime(form), replace_all(name, "@", ""), formals(parameters),
                           result->name, body));
    g_.callables.push_back({.name = name, .parameters = types_of(parameters), .result = result});
  }

  void enter(const Route& route) {
    g_.scope = joined(route.parameters, members_);
    g_.scope.push_back({.text = "msg::sender", .type = type_named("address")});
    g_.scope.push_back({.text = "sys::now", .type = type_named("U256")});
    if (g_.chance(15))
      g_.scope.push_back(
          {.text = g_.chance(50) ? "msg::value" : "sys::balance", .type = type_named("U256")});
  }

  std::string guard() {
    const std::string first = g_.expression(type_named("bool"), 2);
    const std::string condition =
        fmt::format("{} || {}", first, g_.expression(type_named("bool"), 1));
    if (g_.chance(50)) return fmt::format("where {} : throw {}", condition, g_.below(3));
    return fmt::format("where {} : throw Refused({}, msg::sender)", condition,
                       g_.expression(type_named("i16"), 2));
  }

  std::string early_exit(const Route& route) {
    const std::string condition = g_.expression(type_named("bool"), 2);
    return fmt::format("if {} => [ emit Noted(Mode::B, 1); return({}) ]", condition,
                       g_.expression(route.result, 2));
  }

  void write_route(const std::string& name) {
    Route& route = routes_.emplace_back(Route{
        .name = name, .parameters = named("a", g_.below(g_.chance(15) ? 16 : 4), word_types())});
    route.result = g_.pick(word_types());
    route.has_phases = g_.chance(30);
    enter(route);
    const std::string head = fmt::format("{}({}) -> {} {}", name, formals(route.parameters),
                                         route.result->name, g_.chance(35) ? guard() : "");
    const std::string first = g_.chance(40) ? early_exit(route) : "";
    const std::string last = fmt::format("return({})", g_.expression(route.result, 4));
    out_.line("{} => [ {} ]", head,
              route.has_phases ? fmt::format("one: [ {} ] two: [ {} ]", first, last)
                               : fmt::format("{} {}", first, last));
  }

  void write_member(const Named& member) {
    const auto block = out_.block("{}: {}", member.text, member.type->name);
    for (const Route& route : routes_) {
      if (!g_.chance(member.type->kind == Kind::map ? 50 : 25)) continue;
      enter(route);
      // Only later members' new values are read, so that there is no cycle.
      for (const Named* later = &member + 1; later != members_.data() + members_.size(); ++later) {
        if (g_.chance(30))
          g_.scope.push_back({.text = fmt::format("(^{})", later->text), .type = later->type});
      }
      const std::string tag = route.has_phases ? g_.pick(std::array{"one: ", "two: "}) : "";
      out_.line("in {}({}) => {}{}", route.name, names(route.parameters), tag,
                as_result(member.type, g_.expression(member.type, 3)));
    }
  }

  void write_test(int number) {
    std::vector<std::string> pins;
    for (const Named& member : members_) {
      if (g_.chance(70))
        pins.push_back(fmt::format("{}: {}", member.text, g_.constant(member.type)));
    }
    const auto body = out_.block("test \"t{}\" for Subject with {{ {} }}", number, join(pins));
    if (g_.chance(50)) out_.line("msg {{ sender: {} }}", g_.constant(type_named("address")));
    if (g_.chance(10)) out_.line("msg {{ value: 3 }}");
    if (g_.chance(30)) out_.line("sys {{ now: {} }}", g_.below(4));
    const Route& route = g_.pick(routes_);
    if (g_.chance(8)) out_.line("expect emit Noted(Mode::B, 1)");
    out_.line(
        "call {}({})", route.name,
        join(map_each(route.parameters, [&](const Named& p) { return g_.constant(p.type); })));
    g_.scope = members_;
    const Named& member = g_.pick(members_);
    if (g_.chance(35)) {
      out_.line("expect return {}", g_.constant(route.result));
    } else if (g_.chance(25)) {
      const TypeRef type = g_.pick(word_types());
      out_.line("expect {} == {}", g_.expression(type, 3),
                member.type == type ? member.text : g_.constant(type));
    }
    const Named& shown = g_.chance(50) ? member : members_[members_.size() - 1 - g_.below(3)];
    out_.line("expect state {{ {}: {} }}", shown.text,
              shown.type->kind == Kind::map ? "{}" : g_.constant(shown.type));
  }

  ExpressionGenerator g_;
  Writer out_;
  std::vector<Named> members_;
  std::vector<Route> routes_;
};

/// Says that two maps have the same size, and the same entry at the keys `k` and `mode`.
void expect_same(Writer& out, TypeRef type, const std::string& actual,
                 const std::string& expected) {
  if (type->kind != Kind::map) {
    out.line("expect {} == {}", actual, expected);
    return;
  }
  const std::string_view key = type->key->kind == Kind::enumeration ? "mode" : "k";
  out.line("expect {0}.len() == {1}.len() && {0}.exists({2}) == {1}.exists({2})", actual, expected,
           key);
  expect_same(out, type->value, fmt::format("{}[{}]", actual, key),
              fmt::format("{}[{}]", expected, key));
}

}  // namespace

std::uint64_t scaled(std::uint64_t usual) {
  const char* const scale = std::getenv("CAMBRIAN_SCALE");
  return scale == nullptr ? usual : usual * std::stoull(scale);
}

std::string random_program(std::uint64_t seed) { return ProgramWriter(seed).run(); }

std::string random_map_program(std::uint64_t seed) {
  ExpressionGenerator g(seed);
  Writer out;
  write_identities(out);
  const TypeRef flat = map_types()[0];
  const std::vector<Named> members{
      {"size", type_named("u16")}, {"left", flat}, {"deep", map_types()[1]}, {"right", flat}};
  const std::vector<Named> parameters{{"a", type_named("u8")},
                                      {"b", type_named("u8")},
                                      {"x", type_named("Mode")},
                                      {"y", type_named("Mode")}};

  // The transform holds the text itself. The test applies a function with the same text, and tests
  // are not lowered to stores. Each may read the new values of the members after it.
  std::vector<std::string> transforms(members.size());
  std::vector<std::string> lets;
  std::vector<Named> later;
  for (std::size_t i = members.size(); i-- > 0;) {
    const Named& member = members[i];
    const std::vector<Named> inputs = g.scope = joined(joined(parameters, members), later);
    if (g.chance(50))
      std::erase_if(g.scope,
                    [&](const Named& n) { return n.type == member.type && n.text != member.text; });
    const std::string text = as_result(member.type, g.expression(member.type, 4));
    out.line("pure fn compute_{}({}) -> {} {{ {} }}", member.text, formals(inputs),
             member.type->name, text);
    transforms[i] = text;
    for (const Named& other : members)
      transforms[i] =
          replace_all(transforms[i], "next_" + other.text, fmt::format("(^{})", other.text));
    lets.push_back(fmt::format("let next_{0} = compute_{0}({1})", member.text, names(inputs)));
    later.push_back({.text = "next_" + member.text, .type = member.type});
  }
  {
    const auto entity = out.block("entity Subject");
    out.line("routes {{ go({}) => [] }}", formals(parameters));
    for (std::size_t i = 0; i < members.size(); ++i) {
      out.line("{}: {} {{ in go({}) => {} }}", members[i].text, members[i].type->name,
               names(parameters), transforms[i]);
    }
  }
  {
    const auto property = out.block(
        "property \"stores match values\" ({}, k: u8, mode: Mode) for Subject with {{ * }}",
        formals(parameters));
    out.lines(join(lets, "\n"));
    out.line("call go({})", names(parameters));
    for (const Named& member : members)
      expect_same(out, member.type, member.text, "next_" + member.text);
    out.line("fuzz {{ a in 0..4, b in 0..4, k in 0..5 }}");
  }
  return out.text();
}

}  // namespace cambrian::testing
