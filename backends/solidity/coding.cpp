#include "solidity/coding.h"

#include "solidity/functions.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

using ir::TypeKind;

constexpr std::size_t kSlot = 32;
// These limits are measured, with the optimizer, which inlines one level of coder into the next.
constexpr std::size_t kHeaviest = 7;
constexpr std::size_t kMostSlots = 11;
constexpr std::size_t kArrayWeight = 3;

/// The stack slots that solc's decoder of the type needs.
std::size_t weight(const ir::Module& ir, ir::TypeId id);

std::size_t heaviest(const ir::Module& ir, const std::vector<ir::TypeId>& types) {
  std::size_t most = 0;
  for (const ir::TypeId type : types) most = std::max(most, weight(ir, type));
  return most;
}

std::size_t weight(const ir::Module& ir, ir::TypeId id) {
  const ir::Type& type = ir[id];
  if (type.is_word()) return 0;
  if (type.parts().empty()) return 2;
  if (type.depth > kHeaviest) return kHeaviest + 1;
  return heaviest(ir, type.parts()) + (type.is_collection() ? kArrayWeight : 0) +
         (type.kind == TypeKind::vector ? 0 : 1);
}

std::size_t head_size(const ir::Module& ir, ir::TypeId id) {
  if (ir[id].is_dynamic || ir[id].is_word()) return kSlot;
  std::size_t size = 0;
  for (const ir::TypeId part : spread_types(ir[id])) size += head_size(ir, part);
  return size;
}

bool is_dynamic(const ir::Module& ir, const Row& row) {
  return std::ranges::any_of(row.parts, [&](ir::TypeId part) { return ir[part].is_dynamic; });
}

Code bytes_from(Unit& unit, const Code& data, const Code& start) {
  return call(
      helper(
          unit, "bytesFrom", "",
          R"(function $name(bytes memory $data, uint256 $start) pure returns (bytes memory $rest) {
    require($start <= $data.length);
    $rest = new bytes($data.length - $start);
    for (uint256 $i = 32; $i < $rest.length + 32; $i += 32) {
        assembly ("memory-safe") {
            mstore(add($rest, $i), mload(add(add($data, $start), $i)))
        }
    }
})"),
      {data, start});
}

Code word_at(Unit& unit, const Code& data, const Code& position) {
  return call(
      helper(unit, "wordAt", "",
             R"(function $name(bytes memory $data, uint256 $position) pure returns (uint256 $word) {
    require($position + 32 <= $data.length);
    assembly ("memory-safe") {
        $word := mload(add(add($data, 32), $position))
    }
})"),
      {data, position});
}

/// solc's own decoding of bytes that begin with the value itself, and not with its offset.
Code decoded_by_solc(const std::string& type, bool is_dynamic, const Code& content) {
  const Code data = is_dynamic
                        ? call("bytes.concat", {{.text = "abi.encode(32)", .depth = 4}, content})
                        : content;
  return call("abi.decode", {data, {.text = fmt::format("({})", type)}});
}

Code decoded_content(Unit& unit, ir::TypeId type, const Code& content);

/// What the head at a position holds or points to.
Code content_at(Unit& unit, bool is_dynamic, const Code& data, const Code& position) {
  return bytes_from(unit, data, is_dynamic ? word_at(unit, data, position) : position);
}

Code decoded_array(Unit& unit, ir::TypeId element, const Code& content) {
  const ir::Module& ir = unit.ir();
  const std::string name = labelled_helper(unit, "decodeArrayOf", element, [&](Writer& out) {
    const Code data{.text = "$data"};
    const auto function = out.block(
        "function $name(bytes memory $data) pure returns ({}[] memory $list)", unit.type(element));
    out.line("uint256 $size = {};", word_at(unit, data, {.text = "0"}).text);
    out.line("$data = {};", bytes_from(unit, data, {.text = "32"}).text);
    out.line("require($size <= $data.length / {});", head_size(ir, element));
    out.line("$list = new {}[]($size);", unit.type(element));
    const auto loop = out.block("for (uint256 $i; $i < $size; $i++)");
    const Code position{.text = fmt::format("$i * {}", head_size(ir, element))};
    out.line(
        "$list[$i] = {};",
        decoded_content(unit, element, content_at(unit, ir[element].is_dynamic, data, position))
            .text);
  });
  return call(name, {content});
}

Code decoded_map(Unit& unit, ir::TypeId map, const Code& content) {
  const std::string name = labelled_helper(unit, "decode", map, [&](Writer& out) {
    const auto function = out.block(
        "function $name(bytes memory $data) pure returns ({} memory $map)", unit.type(map));
    const auto array = [&](ir::TypeId element, const char* position) {
      return decoded_array(unit, element,
                           content_at(unit, true, {.text = "$data"}, {.text = position}))
          .text;
    };
    out.line("$map.keys = {};", array(unit.ir()[map].key, "0"));
    out.line("$map.values = {};", array(unit.ir()[map].value, "32"));
  });
  return call(name, {content});
}

Code decoded_content(Unit& unit, ir::TypeId type, const Code& content) {
  const ir::Type& info = unit.ir()[type];
  if (is_shallow(unit.ir(), type))
    return decoded_by_solc(unit.type(type), info.is_dynamic, content);
  if (info.kind == TypeKind::vector) return decoded_array(unit, info.value, content);
  if (info.kind == TypeKind::map) return decoded_map(unit, type, content);
  return decoded(unit, row_of(unit, type), content);
}

/// What the EVM hashes for the topic of a part of an array or a struct.
Code padded(Unit& unit, ir::TypeId id, const Code& value) {
  const ir::Type& type = unit.ir()[id];
  if (!type.is_dynamic) return call("abi.encode", {value});
  if (type.is_text()) return bytes_from(unit, call("abi.encode", {value}), {.text = "64"});
  const std::string name = helper(unit, "inPlace", unit.type(id), [&](Writer& out) {
    const auto function = out.block(
        "function $name({} memory $value) pure returns (bytes memory $data)", unit.type(id));
    const auto add = [&](ir::TypeId part, const std::string& text) {
      out.line("$data = bytes.concat($data, {});", padded(unit, part, {.text = text}).text);
    };
    if (type.kind == TypeKind::vector) {
      const auto loop = out.block("for (uint256 $i; $i < $value.length; $i++)");
      add(type.value, "$value[$i]");
      return;
    }
    const Row row = row_of(unit, id);
    for (std::size_t i = 0; i < row.parts.size(); ++i) add(row.parts[i], "$value." + row.fields[i]);
  });
  return call(name, {value});
}

void write_normalization(Writer& out, Unit& unit, ir::TypeId id) {
  const ir::Module& ir = unit.ir();
  const ir::Type& type = ir[id];
  if (type.kind == TypeKind::vector) {
    out.line("for (uint256 $i; $i < $value.length; $i++) {};",
             normalized(unit, type.value, {.text = "$value[$i]"}).text);
  }
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const Code field{.text = "$value." + field_name(ir, id, i)};
    if (type.has_tag()) {
      out.line("if ($value.tag != {}) {} = {};", unit.tag(id, type.variant_of(i)), field.text,
               unit.literal(type.fields[i].type, 0));
    }
    if (ir[type.fields[i].type].holds_payload)
      out.line("{};", normalized(unit, type.fields[i].type, field).text);
  }
}

}  // namespace

bool is_shallow(const ir::Module& ir, ir::TypeId type) { return weight(ir, type) <= kHeaviest; }

bool solc_can_decode(const ir::Module& ir, const std::vector<ir::TypeId>& types) {
  const std::size_t most = heaviest(ir, types);
  return most <= kHeaviest && types.size() + most <= kMostSlots;
}

bool solc_can_encode(const ir::Module& ir, const std::vector<ir::TypeId>& types) {
  return types.size() + std::min(heaviest(ir, types), kArrayWeight) <= kMostSlots;
}

std::vector<ir::TypeId> spread_types(const ir::Type& structure) {
  std::vector<ir::TypeId> types = structure.parts();
  if (structure.has_tag()) types.insert(types.begin(), ir::kU8);
  return types;
}

Row row_of(Unit& unit, ir::TypeId structure) {
  return {.type = unit.type(structure),
          .fields = map_each(unit.fields(structure), [](const Variable& one) { return one.name; }),
          .parts = spread_types(unit.ir()[structure]),
          .tag = unit.ir()[structure].has_tag() ? unit.tag_type(structure) : ""};
}

Row row_of(Unit& unit, const std::string& callee, const std::vector<ir::Local>& parameters) {
  ArgumentStruct packed = argument_struct(unit, callee, variables_of(unit, parameters));
  return {.type = std::move(packed.type),
          .fields = std::move(packed.fields),
          .parts = map_each(parameters, [](const ir::Local& local) { return local.type; })};
}

Code encoded(Unit& unit, const Row& row, const Code& value) {
  const Code data = call("abi.encode", {value});
  return is_dynamic(unit.ir(), row) ? bytes_from(unit, data, {.text = "32"}) : data;
}

Code encoded(Unit& unit, const std::string& callee, const std::vector<ir::Local>& parameters,
             const Codes& arguments) {
  if (arguments.size() <= kMostArguments) return call("abi.encode", arguments);
  const Row row = row_of(unit, callee, parameters);
  return encoded(unit, row, construct(row.type, arguments));
}

Code decoded(Unit& unit, const Row& row, const Code& data) {
  const ir::Module& ir = unit.ir();
  if (heaviest(ir, row.parts) < kHeaviest)
    return decoded_by_solc(row.type, is_dynamic(ir, row), data);
  const std::string wish = "decode" + row.type.substr(row.type.find('.') + 1);
  const std::string name = unit.name_for("decode the row " + row.type, wish);
  add_helper(unit, name, "", [&](Writer& out) {
    const auto function =
        out.block("function $name(bytes memory $data) pure returns ({} memory $value)", row.type);
    std::size_t position = 0;
    for (std::size_t i = 0; i < row.parts.size(); ++i) {
      const Code content = content_at(unit, ir[row.parts[i]].is_dynamic, {.text = "$data"},
                                      {.text = fmt::to_string(position)});
      const Code part = i == 0 && !row.tag.empty() ? decoded_by_solc(row.tag, false, content)
                                                   : decoded_content(unit, row.parts[i], content);
      out.line("$value.{} = {};", row.fields[i], part.text);
      position += head_size(ir, row.parts[i]);
    }
  });
  return call(name, {data});
}

Code decoded(Unit& unit, ir::TypeId type, const Code& data) {
  if (is_shallow(unit.ir(), type)) return decoded_by_solc(unit.type(type), false, data);
  const std::string name = labelled_helper(unit, "decodeOne", type, [&](Writer& out) {
    const auto function =
        out.block("function $name(bytes memory $data) pure returns ({} memory)", unit.type(type));
    const Code content =
        content_at(unit, unit.ir()[type].is_dynamic, {.text = "$data"}, {.text = "0"});
    out.line("return {};", decoded_content(unit, type, content).text);
  });
  return call(name, {data});
}

Code normalized(Unit& unit, ir::TypeId type, const Code& value) {
  // A map is decoded only from what our own code has encoded.
  if (!unit.ir()[type].holds_payload || unit.ir()[type].holds_map) return value;
  const std::string name = helper(unit, "normalize", unit.type(type), [&](Writer& out) {
    out.line("/// Resets the fields of inactive variants, which a caller is free to fill.");
    const auto function =
        out.block("function $name({0} memory $value) pure returns ({0} memory)", unit.type(type));
    write_normalization(out, unit, type);
    out.line("return $value;");
  });
  return call(name, {value});
}

Code topic(Unit& unit, ir::TypeId type, const Code& value) {
  if (unit.ir()[type].is_word()) return call("abi.encode", {value}).as("bytes32");
  return call("keccak256",
              {unit.ir()[type].is_text() ? value.as("bytes") : padded(unit, type, value)});
}

}  // namespace cambrian::solidity
