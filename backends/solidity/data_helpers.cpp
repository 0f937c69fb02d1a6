#include "solidity/coding.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

using ir::Op;

constexpr std::string_view kPosition =
    R"(/// The position of a key, or the number of keys if it is absent.
function $name($Self memory $map, $Key $key) pure returns (uint256 $i) {
    while ($i < $map.keys.length && $Differs) $i++;
})";

constexpr std::string_view kGet =
    R"(function $name($Self memory $map, $Key $key) pure returns ($Item $value) {
    uint256 $i = $Position($map, $key);
    if ($i < $map.keys.length) $value = $map.values[$i];
})";

constexpr std::string_view kHas =
    R"(function $name($Self memory $map, $Key $key) pure returns (bool) {
    return $Position($map, $key) < $map.keys.length;
})";

constexpr std::string_view kInsert =
    R"(function $name($Self memory $map, $Key $key, $Item $value) pure returns ($Self memory $copy) {
    uint256 $i = $Position($map, $key);
    uint256 $size = $i < $map.keys.length ? $map.keys.length : $i + 1;
    $copy = $Self($Resize($map.keys, $size), $Resize($map.values, $size));
    $copy.keys[$i] = $key;
    $copy.values[$i] = $value;
})";

constexpr std::string_view kRemove = R"(/// The last key takes the place of the one removed.
function $name($Self memory $map, $Key $key) pure returns ($Self memory $copy) {
    uint256 $i = $Position($map, $key);
    if ($i == $map.keys.length) return $map;
    uint256 $last = $map.keys.length - 1;
    $copy = $Self($Resize($map.keys, $last), $Resize($map.values, $last));
    if ($i < $last) {
        $copy.keys[$i] = $map.keys[$last];
        $copy.values[$i] = $map.values[$last];
    }
})";

constexpr std::string_view kIsBlank = R"(/// Whether every key reads the default.
function $name($Self memory $map) pure returns (bool) {
    for (uint256 $i; $i < $map.keys.length; $i++) {
        if ($Differs) return false;
    }
    return true;
})";

constexpr std::string_view kResize =
    R"(function $name($Self memory $list, uint256 $size) pure returns ($Self memory $copy) {
    $copy = new $Self($size);
    for (uint256 $i; $i < $size && $i < $list.length; $i++) $copy[$i] = $list[$i];
})";

constexpr std::string_view kPush =
    R"(function $name($Self memory $list, $Item $item) pure returns ($Self memory $copy) {
    $copy = $Resize($list, $list.length + 1);
    $copy[$list.length] = $item;
})";

constexpr std::string_view kAppend =
    R"(/// Grows a list that nothing else can see. Its room doubles whenever its size is a power of two.
function $name($Self memory $list, $Item $item) pure returns ($Self memory) {
    uint256 $size = $list.length;
    if ($size == 0 || $size & ($size - 1) == 0) $list = $Resize($list, 2 * $size + 1);
    assembly ("memory-safe") {
        mstore($list, add($size, 1))
    }
    $list[$size] = $item;
    return $list;
})";

constexpr std::string_view kReplace =
    R"(function $name($Self memory $list, uint256 $position, $Item $item) pure returns ($Self memory $copy) {
    $copy = $Resize($list, $list.length);
    $copy[$position] = $item;
})";

/// Copies an array of the given elements.
std::string resize_helper(Unit& unit, ir::TypeId element) {
  const std::string array = unit.type(element) + "[]";
  return helper(unit, "resized", array, kResize, {{"Self", array}});
}

std::string collection_helper(Unit& unit, const std::string& wish, ir::TypeId type,
                              std::string_view text, Fills fills) {
  const ir::Type& info = unit.ir()[type];
  fills.emplace_back("Self", unit.type(type));
  fills.emplace_back("Item", unit.variable("", info.value).located_type());
  if (unit.ir().is_map(type)) fills.emplace_back("Key", unit.variable("", info.key).located_type());
  return helper(unit, wish, unit.type(type), text, fills);
}

}  // namespace

Code equality(const ir::Module& ir, ir::TypeId type, const Code& a, const Code& b, bool is_equal) {
  const auto digest = [&](const Code& value) {
    if (ir[type].is_word()) return value;
    if (type == ir::kString) return call("keccak256", {value.as("bytes")});
    // The fields of inactive variants always hold defaults.
    return call("keccak256", {type == ir::kBytes ? value : call("abi.encode", {value})});
  };
  return comparison(digest(a), is_equal ? "==" : "!=", digest(b));
}

std::string default_helper(Unit& unit, ir::TypeId type) {
  return labelled_helper(unit, "default", type, [&](Writer& out) {
    out.line("function $name() pure returns ({} memory $value) {{}}", unit.type(type));
  });
}

std::string map_helper(Unit& unit, Op op, ir::TypeId map) {
  const ir::Module& ir = unit.ir();
  const ir::Type& type = ir[map];
  if (op == Op::map_only) {
    const Code held{.text = "$map.values[$i]"};
    const std::string differs =
        ir.is_map(type.value)
            ? "!" + call(map_helper(unit, op, type.value), {held}).text
            : equality(ir, type.value, held, {.text = unit.literal(type.value, 0)}, false).text;
    return collection_helper(unit, "isBlank", map, kIsBlank, {{"Differs", differs}});
  }
  const Code differs = equality(ir, type.key, {.text = "$map.keys[$i]"}, {.text = "$key"}, false);
  Fills fills{{"Position",
               collection_helper(unit, "positionOf", map, kPosition, {{"Differs", differs.text}})}};
  if (op == Op::map_get) return collection_helper(unit, "valueAt", map, kGet, fills);
  if (op == Op::map_has) return collection_helper(unit, "hasKey", map, kHas, fills);
  resize_helper(unit, type.key);
  fills.emplace_back("Resize", resize_helper(unit, type.value));
  return op == Op::map_insert ? collection_helper(unit, "withEntry", map, kInsert, fills)
                              : collection_helper(unit, "withoutKey", map, kRemove, fills);
}

std::string vector_helper(Unit& unit, Op op, ir::TypeId vector) {
  const Fills fills{{"Resize", resize_helper(unit, unit.ir()[vector].value)}};
  if (op == Op::replace) return collection_helper(unit, "replaced", vector, kReplace, fills);
  return op == Op::push ? collection_helper(unit, "pushed", vector, kPush, fills)
                        : collection_helper(unit, "append", vector, kAppend, fills);
}

std::string unwrap_helper(Unit& unit, ir::TypeId option) {
  return collection_helper(unit, "unwrap", option,
                           R"(function $name($Self memory $option) pure returns ($Item) {
    assert($option.tag == $Some);
    return $option.some_0;
})",
                           {{"Some", unit.tag(option, ir::kSome)}});
}

std::string update_helper(Unit& unit, ir::TypeId record, std::size_t field) {
  const std::vector<Variable> fields = unit.fields(record);
  return helper(unit, "with_" + fields[field].name, unit.type(record), [&](Writer& out) {
    Codes values =
        map_each(fields, [](const Variable& one) { return Code{.text = "$record." + one.name}; });
    values[field] = {.text = "$value"};
    // A record of one field keeps nothing.
    const auto function = out.block(
        "function $name({0} memory{1}, {2} $value) pure returns ({0} memory)", unit.type(record),
        fields.size() > 1 ? " $record" : "", fields[field].located_type());
    out.line("return {};", construct(unit.type(record), values).text);
  });
}

std::string boxing_helper(Unit& unit, ir::TypeId box) {
  const ir::TypeId held = unit.ir()[box].value;
  return helper(
      unit, "boxed", unit.type(held),
      R"(/// A value inside another of its own type is held encoded, and the default as no bytes.
function $name($Self memory $value) pure returns (bytes memory $data) {
    $data = abi.encode($value);
    if (keccak256($data) == keccak256(abi.encode($Default))) $data = "";
})",
      {{"Self", unit.type(held)}, {"Default", unit.literal(held, 0)}});
}

std::string unboxing_helper(Unit& unit, ir::TypeId box) {
  const ir::TypeId held = unit.ir()[box].value;
  return labelled_helper(unit, "unbox", held, [&](Writer& out) {
    const auto function = out.block(
        "function $name(bytes memory $data) pure returns ({} memory $value)", unit.type(held));
    out.line("if ($data.length != 0) $value = {};", decoded(unit, held, {.text = "$data"}).text);
  });
}

}  // namespace cambrian::solidity
