#include "solidity/layout.h"

#include "solidity/coding.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

using ir::TypeKind;

constexpr std::string_view kAddKey = R"(/// Positions count from 1, so that 0 means absent.
function $name($Stored storage $map, $Key $key) {
    if ($map.positions[$key] != 0) return;
    $map.keys.push($key);
    $map.positions[$key] = $map.keys.length;
})";

constexpr std::string_view kRemoveKey = R"(/// The last key takes the place of the one removed.
function $name($Stored storage $map, $Key $key) {
    uint256 $position = $map.positions[$key];
    if ($position == 0) return;
    $Key $last = $map.keys[$map.keys.length - 1];
    $map.keys[$position - 1] = $last;
    $map.positions[$last] = $position;
    $map.keys.pop();
    delete $map.positions[$key];
})";

bool holds_array_of_structs(const ir::Module& ir, ir::TypeId id) {
  const ir::Type& type = ir[id];
  if (!type.holds_collection) return false;
  if (type.kind == TypeKind::vector && ir[type.value].is_structure()) return true;
  return std::ranges::any_of(type.parts(),
                             [&](ir::TypeId part) { return holds_array_of_structs(ir, part); });
}

Code variable(std::string_view text) { return {.text = std::string{text}}; }

}  // namespace

std::string Layout::type(const Region& region) {
  const ir::Type& info = ir_[region.type];
  if (!info.holds_map) return unit_.type(region.type);
  if (info.kind == TypeKind::vector) return type(region.items(ir_)) + "[]";
  std::vector<Variable> fields;
  if (info.kind == TypeKind::map) {
    const std::string key = unit_.type(info.key);
    std::string values = fmt::format("mapping({} => {})", key, type(region.items(ir_)));
    if (!is_tracked(region)) return values;
    fields = {{.name = "keys", .type = key + "[]"},
              {.name = "positions", .type = fmt::format("mapping({} => uint256)", key)},
              {.name = "values", .type = values}};
  } else {
    for_each_field(region, [&](const Region& field, const std::string& name) {
      const bool is_tag = info.has_tag() && fields.empty();
      fields.push_back({.name = name, .type = is_tag ? unit_.tag_type(region.type) : type(field)});
    });
  }
  return unit_.structure("Stored" + type_label(ir_, region.type), fields,
                         type_key(ir_, region.type));
}

bool Layout::is_assignable(ir::TypeId type) const {
  return !ir_[type].holds_map && is_shallow(ir_, type) && !holds_array_of_structs(ir_, type);
}

Code Layout::part(const Region& region, const Code& slot, const ir::Selector& selector,
                  const Code& operand) const {
  if (selector.kind == ir::Selector::Kind::field)
    return slot.dot(field_name(ir_, region.type, selector.field));
  return (is_tracked(region) ? slot.dot("values") : slot).at(operand);
}

void Layout::for_each_field(const Region& region,
                            const std::function<void(const Region&, const std::string&)>& visit) {
  if (ir_[region.type].has_tag()) visit({.type = ir::kU8}, "tag");
  for (std::size_t i = 0; i < ir_[region.type].fields.size(); ++i)
    visit(region.field(ir_, i), field_name(ir_, region.type, i));
}

Code Layout::load(const Region& region, const Code& slot) {
  if (!ir_[region.type].holds_map && is_shallow(ir_, region.type)) return slot;
  return call(helper(unit_, "load", type(region), [&](Writer& out) { write_load(out, region); }),
              {slot});
}

void Layout::write_load(Writer& out, const Region& region) {
  const ir::Type& info = ir_[region.type];
  const auto function =
      out.block("function $name({} storage $slot) view returns ({} memory $value)", type(region),
                unit_.type(region.type));
  if (info.is_structure()) {
    for_each_field(region, [&](const Region& field, const std::string& name) {
      out.line("$value.{} = {};", name, load(field, variable("$slot").dot(name)).text);
    });
    return;
  }
  const bool is_map = info.kind == TypeKind::map;
  const std::string_view items = is_map ? "$value.values" : "$value";
  if (is_map) out.line("$value.keys = $slot.keys;");
  out.line("{} = new {}[]({}.length);", items, unit_.type(info.value),
           is_map ? "$value.keys" : "$slot");
  const Code item = variable(is_map ? "$slot.values[$value.keys[$i]]" : "$slot[$i]");
  out.line("for (uint256 $i; $i < {0}.length; $i++) {0}[$i] = {1};", items,
           load(region.items(ir_), item).text);
}

Code Layout::fill(const Region& region, const Code& slot, const Code& value) {
  if (is_assignable(region.type)) {
    return {.text = fmt::format("{} = {}", slot.text, value.text),
            .depth = std::max(slot.depth + 2, value.depth)};
  }
  return call(helper(unit_, "store", type(region), [&](Writer& out) { write_fill(out, region); }),
              {slot, value});
}

void Layout::write_fill(Writer& out, const Region& region) {
  const Code slot = variable("$slot");
  out.line("/// The slot must hold the default.");
  const auto function = out.block("function $name({} storage $slot, {} memory $value)",
                                  type(region), unit_.type(region.type));
  if (ir_[region.type].is_structure()) {
    for_each_field(region, [&](const Region& field, const std::string& name) {
      out.line("{};", fill(field, slot.dot(name), variable("$value").dot(name)).text);
    });
  } else if (ir_.is_map(region.type)) {
    const Code key = variable("$value.keys[$i]");
    const auto loop = out.block("for (uint256 $i; $i < $value.keys.length; $i++)");
    if (is_tracked(region)) out.line("{};", add_key(region, slot, key).text);
    out.line(
        "{};",
        fill(region.items(ir_), part(region, slot, {}, key), variable("$value.values[$i]")).text);
  } else {
    out.line("for (uint256 $i; $i < $value.length; $i++) {};",
             push(region, slot, variable("$value[$i]")).text);
  }
}

Code Layout::push(const Region& vector, const Code& slot, const Code& item) {
  const Code grown{.text = slot.text + ".push()", .depth = slot.depth};
  if (!is_assignable(ir_[vector.type].value)) return fill(vector.items(ir_), grown, item);
  Code pushed = call(slot.text + ".push", {item});
  pushed.depth = std::max(pushed.depth, slot.depth + 2);
  return pushed;
}

Code Layout::clear(const Region& region, const Code& slot) {
  if (!ir_[region.type].holds_map && is_shallow(ir_, region.type))
    return {.text = "delete " + slot.text, .depth = slot.depth};
  return call(helper(unit_, "clear", type(region), [&](Writer& out) { write_clear(out, region); }),
              {slot});
}

void Layout::write_clear(Writer& out, const Region& region) {
  const auto function = out.block("function $name({} storage $slot)", type(region));
  if (ir_[region.type].is_structure()) {
    for_each_field(region, [&](const Region& field, const std::string& name) {
      out.line("{};", clear(field, variable("$slot").dot(name)).text);
    });
  } else if (ir_.is_map(region.type)) {
    {
      const auto loop = out.block("for (uint256 $i; $i < $slot.keys.length; $i++)");
      out.line("{} $key = $slot.keys[$i];",
               unit_.variable("", ir_[region.type].key).located_type());
      out.line("{};", clear(region.items(ir_), variable("$slot.values[$key]")).text);
      out.line("delete $slot.positions[$key];");
    }
    out.line("delete $slot.keys;");
  } else {
    const auto loop = out.block("while ($slot.length != 0)");
    out.line("{};", clear(region.items(ir_), variable("$slot[$slot.length - 1]")).text);
    out.line("$slot.pop();");
  }
}

Code Layout::on_key(const std::string& wish, std::string_view text, const Region& map,
                    const Codes& arguments) {
  return call(helper(unit_, wish, type(map), text,
                     {{"Stored", type(map)},
                      {"Key", unit_.variable("", ir_[map.type].key).located_type()}}),
              arguments);
}

Code Layout::add_key(const Region& map, const Code& slot, const Code& key) {
  return on_key("addKey", kAddKey, map, {slot, key});
}

Code Layout::remove_key(const Region& map, const Code& slot, const Code& key) {
  return on_key("removeKey", kRemoveKey, map, {slot, key});
}

}  // namespace cambrian::solidity
