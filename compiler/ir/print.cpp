#include "ir/print.h"

#include "ir/value.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "support/name_scope.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::ir {
namespace {

/// Prints one function, route or case, in which each local has a name of its own.
class BodyPrinter {
 public:
  BodyPrinter(const Module& ir, Writer& out) : ir_(ir), out_(out) {}

  std::string declare(LocalId id) {
    names_[id] = scope_.claim(ir_[id].name);
    return fmt::format("{}: {}", names_[id], ir_.type_name(ir_[id].type));
  }

  std::string parameters(const std::vector<LocalId>& locals) {
    return join(map_each(locals, [&](LocalId id) { return declare(id); }));
  }

  std::string expr(ExprId id) {
    const Expr& e = ir_[id];
    const auto call = [&](std::string_view name) {
      return fmt::format("{}({})", name, list(e.operands));
    };
    return std::visit(
        Overloaded{
            [&](const Literal& n) {
              return format_value(
                  ir_, e.type,
                  n.value.is_zero() ? default_of(ir_, e.type) : Value{.word = n.value});
            },
            [&](const Text& n) { return format_value(ir_, e.type, {.bytes = n.bytes}); },
            [&](const Construct& n) { return call(variant_name(e.type, n.variant)); },
            [&](const Project& n) { return expr(e.operands[0]) + field(e.operands[0], n.field); },
            [&](const Update& n) { return call("with" + field(e.operands[0], n.field)); },
            [&](const HasVariant& n) {
              return call("is " + variant_name(ir_.type_of(e.operands[0]), n.variant));
            },
            [&](const Fold& n) {
              const std::string head = loop(e.operands[0], n.round);
              const std::string start = bind({.local = n.accumulator, .value = e.operands[1]});
              return fmt::format("({}; {} while {}: {})", start, head, expr(e.operands[2]),
                                 expr(e.operands[3]));
            },
            [&](const LocalRef& n) { return names_[n.local]; },
            [&](const ConstantRef& n) { return ir_[n.constant].name; },
            [&](const MemberRef& n) {
              return fmt::format("{}.{}", e.operands.empty() ? "self" : list(e.operands),
                                 ir_[n.member].name);
            },
            [&](const ContextRef& n) { return fmt::format("context.{}", spelling(n.field)); },
            [&](const Branch&) { return call("if"); },
            [&](const Apply& n) { return call(ir_[n.function].name); },
            [&](const Query& n) { return call("query " + ir_[n.route].name); },
            [&](const AddressOf& n) { return call(ir_[n.entity].name + ".address"); },
            [&](const Let& n) {
              const std::string head = bind({.local = n.local, .value = e.operands[0]});
              return fmt::format("({}; {})", head, expr(e.operands[1]));
            },
            [&](const Primitive& n) {
              if (n.op == Op::convert) return call(ir_.type_name(e.type));
              if (n.op >= Op::logical_not) return call(spelling(n.op));
              return fmt::format("({})", list(e.operands, fmt::format(" {} ", spelling(n.op))));
            },
        },
        e.node);
  }

  template <class Items>
  void all(const Items& items) {
    for (const auto& item : items) std::visit([&](const auto& node) { print(node); }, item.node);
  }

 private:
  std::string list(const Exprs& ids, std::string_view separator = ", ") {
    return join(map_each(ids, [&](ExprId id) { return expr(id); }), separator);
  }

  std::string bind(const Bind& n) {
    const std::string value = expr(n.value);
    return fmt::format("let {} = {}", declare(n.local), value);
  }

  [[nodiscard]] std::string variant_name(TypeId type, std::size_t variant) const {
    return ir_[type].has_tag() ? ir_[type].variants[variant].name : ir_.type_name(type);
  }

  [[nodiscard]] std::string field(ExprId structure, std::size_t position) const {
    return '.' + ir_[ir_.type_of(structure)].fields[position].name;
  }

  std::string loop(ExprId source, const Round& round) {
    const std::string items = expr(source);
    return fmt::format("for {} in {}", parameters(locals_bound(round)), items);
  }

  std::string place(const Place& n) {
    std::string text = "self." + ir_[n.member].name;
    TypeId type = ir_[n.member].type;
    for (const Selector& selector : n.path) {
      text += selector.kind == Selector::Kind::field ? '.' + ir_[type].fields[selector.field].name
                                                     : fmt::format("[{}]", expr(selector.operand));
      type = ir_.type_below(type, selector);
    }
    return text;
  }

  std::string paying(ExprId value) { return ir_[value].is_zero() ? "" : " paying " + expr(value); }

  void print_bound(std::optional<LocalId> result, const std::string& text) {
    out_.lines(result ? fmt::format("let {} = {}", declare(*result), text) : text);
  }

  std::string failure(const Failure& n) {
    switch (n.kind) {
      case Failure::Kind::code: return fmt::to_string(n.code);
      case Failure::Kind::error: return fmt::format("{}({})", ir_[n.error].name, list(n.arguments));
      case Failure::Kind::panic: return fmt::format("Panic({})", list(n.arguments));
      case Failure::Kind::empty:
      case Failure::Kind::static_change: return "no data";
      case Failure::Kind::any: return "_";
      default: return failure_message(n.kind);
    }
  }

  void print(const Bind& n) { out_.lines(bind(n)); }
  void print(const Require& n) {
    out_.line("require {} else {}", expr(n.condition), failure(n.failure));
  }
  void print(const Fail& n) { out_.line("fail {}", failure(n.failure)); }
  void print(const Erase& n) { out_.line("erase {} from {}", expr(n.key), place(n.place)); }
  void print(const Emit& n) { out_.line("emit {}({})", ir_[n.event].name, list(n.arguments)); }
  void print(const Return& n) { out_.line("return{}", n.value ? " " + expr(*n.value) : ""); }
  void print(const Write& n) {
    out_.lines(n.value ? fmt::format("{} = {}", place(n.place), expr(*n.value))
                       : "touch " + place(n.place));
  }
  void print(const Push& n) { out_.line("push {} onto {}", expr(n.value), place(n.place)); }
  void print(const Invoke& n) { out_.line("call {}({})", ir_[n.route].name, list(n.arguments)); }
  void print(const Send& n) {
    print_bound(n.result, fmt::format("send {}({}) to {}{}", ir_[n.route].name, list(n.arguments),
                                      expr(n.destination), paying(n.value)));
  }
  void print(const Transfer& n) {
    out_.line("transfer {} to {}{}", expr(n.data), expr(n.destination), paying(n.value));
  }
  void print(const Deploy& n) {
    out_.line("deploy {}({}){}", ir_[n.entity].name, list(n.arguments), paying(n.value));
  }
  void print(const Loop& n) {
    const auto body = out_.block("{}", loop(n.source, n.round));
    all(n.body);
  }
  void print(const If& n) {
    {
      const auto then = out_.block("if {}", expr(n.condition));
      all(n.then);
    }
    if (n.otherwise.empty()) return;
    const auto otherwise = out_.block("else");
    all(n.otherwise);
  }

  void print(const Assume& n) { out_.line("assume {}", expr(n.condition)); }
  void print(const SetBlock& n) { out_.line("set {} = {}", spelling(n.field), expr(n.value)); }
  void print(const Skip& n) { out_.line("skip if {}", expr(n.condition)); }
  void print(const Assign& n) { out_.line("set {} = {}", names_[n.local], expr(n.value)); }
  void print(const SetBalance& n) {
    out_.line("set balance of {} = {}", expr(n.destination), expr(n.value));
  }
  void print(const Pin& n) {
    out_.line("pin {}.{} = {}", expr(n.destination), ir_[n.member].name, expr(n.value));
  }
  void print(const ExpectEffects& n) {
    out_.line("expect effects [{}]",
              join(map_each(n.patterns, [&](const EffectPattern& pattern) -> std::string {
                if (!pattern.destination) return "..";
                return fmt::format("{} to {}{}", pattern.data ? expr(*pattern.data) : "_",
                                   expr(*pattern.destination),
                                   pattern.value ? " paying " + expr(*pattern.value) : "");
              })));
  }
  void print(const Expect& n) { out_.line("expect {}", expr(n.condition)); }
  void print(const ExpectRevert& n) { out_.line("expect revert {}", failure(n.failure)); }
  void print(const ExpectLogs& n) {
    const auto block = out_.block("expect logs");
    for (const Emit& log : n.logs) print(log);
  }
  void print(const Draw& n) {
    std::string domain;
    if (n.range) domain = " in " + list({n.range->low, n.range->high}, "..=");
    if (n.among) domain = " among " + expr(*n.among);
    if (!n.likely_keys.empty()) domain = fmt::format(" likely [{}]", list(n.likely_keys));
    out_.line("draw {}{}", declare(n.local), domain);
  }
  void print(const Call& n) {
    constexpr std::array kManners{"", "try ", "assume ", "attempt "};
    const std::string callee =
        n.route ? fmt::format("call {}.{}", expr(n.destination), ir_[*n.route].name)
                : "deploy " + ir_[n.entity].name;
    std::string text =
        fmt::format("{}{}({})", kManners[index_of(n.on_revert)], callee, list(n.arguments));
    if (ir_.known_word(n.sender) != kTester) text += " from " + expr(n.sender);
    text += paying(n.value);
    if (n.reverted) text += " noting " + declare(*n.reverted);
    print_bound(n.result, text);
  }

  const Module& ir_;
  Writer& out_;
  NameScope scope_;
  Map<LocalId, std::string> names_;
};

void print_route(const Module& ir, Writer& out, const Route& route) {
  BodyPrinter printer(ir, out);
  const auto body = out.block("route {}({}){}", route.name, printer.parameters(route.parameters),
                              route.result ? " -> " + ir.type_name(*route.result) : "");
  printer.all(route.body);
}

void print_case(const Module& ir, Writer& out, std::string_view kind, const Case& test) {
  const auto body = out.block("{} \"{}\"", kind, printable(test.title));
  BodyPrinter printer(ir, out);
  if (!test.counters.empty()) out.line("count {}", printer.parameters(test.counters));
  printer.all(test.steps);
  for (const Action& action : test.actions) {
    const auto move = out.block("action {}", action.name);
    printer.all(action.steps);
  }
  printer.all(test.checks);
}

}  // namespace

std::string print(const Module& ir, const Test& test) {
  Writer out(2);
  print_case(ir, out, test.is_fuzz ? "fuzz" : "test", test);
  return out.text();
}

std::string print(const Module& ir) {
  Writer out(2);
  for (const FunctionId id : ir.functions.ids()) {
    BodyPrinter printer(ir, out);
    const auto body = out.block("fn {}({})", ir[id].name, printer.parameters(ir[id].parameters));
    out.lines(printer.expr(ir[id].body));
  }
  for (const EntityId id : ir.own_entities()) {
    const Entity& entity = ir[id];
    const auto body = out.block("entity {}", entity.name);
    for (const RouteId route : entity.written_routes) print_route(ir, out, ir[route]);
  }
  for (const Test& test : ir.tests) out.lines(print(ir, test));
  for (const Theorem& theorem : ir.theorems) print_case(ir, out, "theorem", theorem);
  return out.text();
}

}  // namespace cambrian::ir
