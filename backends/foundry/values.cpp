#include "foundry/values.h"

#include "foundry/harness.h"
#include "ir/verdict.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::foundry {
namespace {

using ir::TypeKind;
using solidity::quote;
using solidity::Unit;

/// The widest type of a kind, which all the others convert to, and its name in helpers.
struct Family {
  std::string type;
  std::string name;
};

Family family_of(Unit& unit, ir::TypeId id) {
  const ir::Type& type = unit.ir()[id];
  if (type.kind == TypeKind::integer)
    return type.number.is_signed ? Family{"int256", "Int"} : Family{"uint256", "Uint"};
  return {.type = unit.type(id), .name = capitalized(replace_all(unit.type(id), ".", ""))};
}

std::string typed_helper(Unit& unit, std::string_view verb, const Family& family,
                         const std::function<void(Writer&, const std::string& name)>& write) {
  const std::string key = fmt::format("{} {}", verb, family.type);
  std::string name = unit.name_for(key, fmt::format("{}{}", verb, family.name));
  unit.once(key, [&](Writer& out) { write(out, name); });
  return name;
}

void write_show_enum(Writer& out, Unit& unit, ir::TypeId type, const std::string& name) {
  const auto function =
      out.block("function {}({} value) pure returns (string memory)", name, unit.type(type));
  const Word last = unit.ir().max_of(type);
  for (Word index; index <= last; index = index + 1) {
    const std::string text = quote(ir::format_value(unit.ir(), type, {.word = index}));
    out.line("{}return {};",
             index == last ? "" : fmt::format("if (value == {}) ", unit.literal(type, index)),
             text);
  }
}

void write_show_map(Writer& out, Unit& unit, ir::TypeId type, const std::string& name) {
  const ir::Type& map = unit.ir()[type];
  const auto function = out.block("function {}({} memory map) pure returns (string memory text)",
                                  name, unit.type(type));
  out.line(R"(if (map.keys.length == 0) return "{{}}";)");
  {
    const auto loop = out.block("for (uint256 i; i < map.keys.length; i++)");
    out.line(R"(text = string.concat(text, i == 0 ? "{{ " : ", ", {}, " => ", {});)",
             shown(unit, map.key, {.text = "map.keys[i]"}).text,
             shown(unit, map.value, {.text = "map.values[i]"}).text);
  }
  out.line(R"(return string.concat(text, " }}");)");
}

std::string_view relation_name(ir::Op op) {
  switch (op) {
    case ir::Op::equal: return "expectEqual";
    case ir::Op::unequal: return "expectUnequal";
    case ir::Op::less: return "expectLess";
    case ir::Op::less_equal: return "expectAtMost";
    case ir::Op::greater: return "expectMore";
    default: return "expectAtLeast";
  }
}

}  // namespace

Code shown(Unit& unit, ir::TypeId type, const Code& value) {
  const TypeKind kind = unit.ir()[type].kind;
  const Family family = family_of(unit, type);
  if (kind != TypeKind::enumeration && kind != TypeKind::map) {
    return solidity::call(unit.import(kReportPath, "show" + family.name), {value});
  }
  const std::string name =
      typed_helper(unit, "show", family, [&](Writer& out, const std::string& own) {
        kind == TypeKind::map ? write_show_map(out, unit, type, own)
                              : write_show_enum(out, unit, type, own);
      });
  return solidity::call(name, {value});
}

std::string comparison_helper(Unit& unit, ir::Op op, ir::TypeId type) {
  const Family family = family_of(unit, type);
  return typed_helper(unit, relation_name(op), family, [&](Writer& out, const std::string& name) {
    std::string expected = shown(unit, type, {.text = "expected"}).text;
    if (op != ir::Op::equal)
      expected = fmt::format("string.concat({}, {})", quote(ir::expected_relation(op)), expected);
    const auto function = out.block(
        "function {0}({1} actual, {1} expected, string memory step) pure", name, family.type);
    out.line("if (actual {} expected) {}(step, {}, {});", ir::spelling(ir::opposite(op)),
             unit.import(kReportPath, "mismatch"), expected,
             shown(unit, type, {.text = "actual"}).text);
  });
}

std::string from_word(Unit& unit, ir::TypeId type, const std::string& word) {
  const ir::Type& info = unit.ir()[type];
  if (type == ir::kU256) return word;
  if (type == ir::kBool) return word + " % 2 == 1";
  if (info.kind == TypeKind::address) return fmt::format("address(uint160({}))", word);
  if (info.kind == TypeKind::enumeration) {
    return fmt::format("{}({} % {})", unit.type(type), word,
                       unit.ir()[info.enumeration].variants.size());
  }
  return fmt::format("{}({})", unit.type(type),
                     info.number.is_signed ? fmt::format("int256({})", word) : word);
}

std::string draw_helper(Unit& unit, ir::TypeId map) {
  return typed_helper(
      unit, "draw", family_of(unit, map), [&](Writer& out, const std::string& name) {
        const ir::Type& type = unit.ir()[map];
        std::string value =
            unit.ir().is_map(type.value)
                ? draw_helper(unit, type.value) + "(dice)"
                : from_word(unit, type.value, unit.import(kDrawPath, "drawWord") + "(dice)");
        if (unit.ir()[type.value].kind == TypeKind::address) {
          value = fmt::format("{}({})", unit.import(kDrawPath, "plainAccount"), value);
        }
        const auto function = out.block("function {}({} memory dice) pure returns ({} memory map)",
                                        name, unit.import(kDrawPath, "Dice"), unit.type(map));
        out.line("uint256[] memory keys = {}(dice);", unit.import(kDrawPath, "drawKeys"));
        const auto loop = out.block("for (uint256 i; i < keys.length; i++)");
        out.line("map = {}(map, {}, {});", solidity::map_helper(unit, ir::Op::map_insert, map),
                 from_word(unit, type.key, "keys[i]"), value);
      });
}

}  // namespace cambrian::foundry
