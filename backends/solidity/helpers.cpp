#include "solidity/helpers.h"

#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::Op;

/// Declares one overload of a helper.
std::string helper(Unit& unit, const std::string& wish, const std::string& overload,
                   const std::function<std::string(const std::string& name)>& text) {
  std::string name = unit.name_for(wish, wish);
  unit.once(fmt::format("{} {}", wish, overload), [&](Writer& out) { out.lines(text(name)); });
  return name;
}

std::string panic_helper(Unit& unit) {
  return helper(unit, "panicOverflow", "", [&](const std::string& name) {
    return fmt::format(R"sol(function {}() pure {{
    {}(abi.encodeWithSignature("Panic(uint256)", 0x11));
}})sol",
                       name, revert_helper(unit));
  });
}

/// Fills in a template whose `{name}`, `{map}`, `{key}`, `{value}` and `{held}` are those of
/// the helper, and whose `{call}` is another helper.
std::string map_template(Unit& unit, const std::string& wish, ir::TypeId map, std::string_view text,
                         const std::string& call = "") {
  const ir::Type& type = unit.ir()[map];
  return helper(unit, wish, unit.type(map), [&](const std::string& name) {
    return fmt::format(
        fmt::runtime(text), fmt::arg("name", name), fmt::arg("map", unit.type(map)),
        fmt::arg("key", unit.type(type.key)), fmt::arg("value", unit.type(type.value)),
        fmt::arg("held", unit.variable("", type.value).located_type()), fmt::arg("call", call));
  });
}

constexpr std::string_view kFind =
    R"(/// The position of a key, or the number of keys if it is absent.
function {name}({map} memory map, {key} key) pure returns (uint256 i) {{
    while (i < map.keys.length && map.keys[i] != key) i++;
}})";

constexpr std::string_view kResize =
    R"(function {name}({map} memory map, uint256 size) pure returns ({map} memory copy) {{
    copy.keys = new {key}[](size);
    copy.values = new {value}[](size);
    for (uint256 i; i < size && i < map.keys.length; i++) {{
        copy.keys[i] = map.keys[i];
        copy.values[i] = map.values[i];
    }}
}})";

constexpr std::string_view kPackWords =
    R"(function {name}({map} memory map) pure returns (bytes memory) {{
    return abi.encode(map.keys, map.values);
}})";

constexpr std::string_view kPackMaps =
    R"(function {name}({map} memory map) pure returns (bytes memory) {{
    bytes[] memory values = new bytes[](map.keys.length);
    for (uint256 i; i < values.length; i++) values[i] = {call}(map.values[i]);
    return abi.encode(map.keys, values);
}})";

constexpr std::string_view kUnpackWords =
    R"(function {name}(bytes memory data) pure returns ({map} memory map) {{
    (map.keys, map.values) = abi.decode(data, ({key}[], {value}[]));
}})";

constexpr std::string_view kUnpackMaps =
    R"(function {name}(bytes memory data) pure returns ({map} memory map) {{
    bytes[] memory values;
    (map.keys, values) = abi.decode(data, ({key}[], bytes[]));
    map.values = new {value}[](values.length);
    for (uint256 i; i < values.length; i++) map.values[i] = {call}(values[i]);
}})";

constexpr std::string_view kGet =
    R"(function {name}({map} memory map, {key} key) pure returns ({held} value) {{
    uint256 i = {call}(map, key);
    if (i < map.keys.length) value = map.values[i];
}})";

constexpr std::string_view kHas =
    R"(function {name}({map} memory map, {key} key) pure returns (bool) {{
    return {call}(map, key) < map.keys.length;
}})";

constexpr std::string_view kInsert =
    R"(function {name}({map} memory map, {key} key, {held} value) pure returns ({map} memory copy) {{
    uint256 i = {call}(map, key);
    copy = RESIZE(map, i < map.keys.length ? map.keys.length : i + 1);
    copy.keys[i] = key;
    copy.values[i] = value;
}})";

constexpr std::string_view kRemove = R"(/// The last key takes the place of the one removed.
function {name}({map} memory map, {key} key) pure returns ({map} memory copy) {{
    uint256 i = {call}(map, key);
    if (i == map.keys.length) return map;
    uint256 last = map.keys.length - 1;
    copy = RESIZE(map, last);
    if (i < last) {{
        copy.keys[i] = map.keys[last];
        copy.values[i] = map.values[last];
    }}
}})";

constexpr std::string_view kIsBlank = R"(/// Whether every key reads the default.
function {name}({map} memory map) pure returns (bool) {{
    for (uint256 i; i < map.keys.length; i++) {{
        if ({call}) return false;
    }}
    return true;
}})";

}  // namespace

std::string wrapping_helper(Unit& unit, Op op, IntType number) {
  const std::string type = integer_type(number);
  std::string_view verb = "Mul";
  if (op != Op::wrapping_multiply) verb = op == Op::wrapping_add ? "Add" : "Sub";
  return helper(unit, fmt::format("wrapping{}{}", verb, capitalized(type)), "",
                [&](const std::string& name) {
                  return fmt::format(R"(function {0}({1} a, {1} b) pure returns ({1}) {{
    unchecked {{
        return a {2} b;
    }}
}})",
                                     name, type, ir::spelling(op).front());
                });
}

std::string narrowing_helper(Unit& unit, IntType from, IntType to) {
  const std::string source = integer_type({.is_signed = from.is_signed});
  const std::string target = integer_type(to);
  std::vector<std::string> beyond;
  if (from.is_signed)
    beyond.push_back(to.is_signed ? fmt::format("x < type({}).min", target) : "x < 0");
  std::string value = "x";
  std::string max = fmt::format("type({}).max", target);
  if (from.is_signed && !to.is_signed) value = "uint256(x)";
  if (!from.is_signed && to.is_signed) max = fmt::format("uint256(int256({}))", max);
  if (to.bits < Word::kBits) beyond.push_back(fmt::format("{} > {}", value, max));
  if (!from.is_signed && to.is_signed) value = "int256(x)";
  const std::string wish =
      fmt::format("{}{}", from.is_signed ? "signedTo" : "to", capitalized(target));
  return helper(unit, wish, "", [&](const std::string& name) {
    return fmt::format(R"(function {0}({1} x) pure returns ({2}) {{
    if ({3}) {4}();
    return {2}({5});
}})",
                       name, source, target, join(beyond, " || "), panic_helper(unit), value);
  });
}

std::string revert_helper(Unit& unit) {
  return helper(unit, "revertWith", "", [](const std::string& name) {
    return fmt::format(R"(function {}(bytes memory data) pure {{
    assembly ("memory-safe") {{
        revert(add(data, 32), mload(data))
    }}
}})",
                       name);
  });
}

std::string log_helper(Unit& unit, std::size_t topics) {
  std::string parameters;
  std::string arguments;
  for (std::size_t i = 0; i < topics; ++i) {
    parameters += fmt::format(", bytes32 topic{}", i);
    arguments += fmt::format(", topic{}", i);
  }
  return helper(unit, "writeLog", parameters, [&](const std::string& name) {
    return fmt::format(R"(function {}(bytes memory data{}) {{
    assembly ("memory-safe") {{
        log{}(add(data, 32), mload(data){})
    }}
}})",
                       name, parameters, topics, arguments);
  });
}

std::string map_helper(Unit& unit, Op op, ir::TypeId map) {
  if (op == Op::map_only) {
    const ir::TypeId value = unit.ir()[map].value;
    const std::string differs = unit.ir().is_map(value)
                                    ? fmt::format("!{}(map.values[i])", map_helper(unit, op, value))
                                    : "map.values[i] != " + unit.literal(value, 0);
    return map_template(unit, "isBlank", map, kIsBlank, differs);
  }
  const std::string find = map_template(unit, "positionOf", map, kFind);
  if (op == Op::map_get) return map_template(unit, "valueAt", map, kGet, find);
  if (op == Op::map_has) return map_template(unit, "hasKey", map, kHas, find);
  const std::string resize = map_template(unit, "resized", map, kResize);
  const bool inserts = op == Op::map_insert;
  return map_template(unit, inserts ? "withEntry" : "withoutKey", map,
                      replace_all(inserts ? kInsert : kRemove, "RESIZE", resize), find);
}

std::string packing_helper(Unit& unit, ir::TypeId map) {
  const ir::TypeId value = unit.ir()[map].value;
  if (!unit.ir().is_map(value)) return map_template(unit, "pack", map, kPackWords);
  return map_template(unit, "pack", map, kPackMaps, packing_helper(unit, value));
}

std::string unpacking_helper(Unit& unit, ir::TypeId map) {
  const ir::TypeId value = unit.ir()[map].value;
  const std::string name = "unpack" + unit.type(map);
  if (!unit.ir().is_map(value)) return map_template(unit, name, map, kUnpackWords);
  return map_template(unit, name, map, kUnpackMaps, unpacking_helper(unit, value));
}

}  // namespace cambrian::solidity
