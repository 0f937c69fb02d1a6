#include "foundry/values.h"

#include "foundry/support.h"
#include "ir/verdict.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::foundry {
namespace {

using ir::TypeKind;
using solidity::call;
using solidity::Code;
using solidity::quote;
using solidity::Unit;

void write_show_collection(Writer& out, Unit& unit, ir::TypeId id) {
  const ir::Type& type = unit.ir()[id];
  if (type.kind == TypeKind::vector) {
    {
      const auto loop = out.block("for (uint256 $i; $i < $value.length; $i++)");
      out.line(R"($text = string.concat($text, $i == 0 ? "" : ", ", {});)",
               shown(unit, type.value, {.text = "$value[$i]"}).text);
    }
    out.line(R"sol(return string.concat("array(", $text, ")");)sol");
    return;
  }
  out.line(R"(if ($value.keys.length == 0) return "{{}}";)");
  {
    const auto loop = out.block("for (uint256 $i; $i < $value.keys.length; $i++)");
    out.line(R"($text = string.concat($text, $i == 0 ? "{{ " : ", ", {}, " => ", {});)",
             shown(unit, type.key, {.text = "$value.keys[$i]"}).text,
             shown(unit, type.value, {.text = "$value.values[$i]"}).text);
  }
  out.line(R"(return string.concat($text, " }}");)");
}

/// What a value of the variant begins with.
std::string head_of(const ir::Module& ir, const ir::Type& type, std::size_t variant) {
  if (type.kind == TypeKind::tuple) return "";
  if (type.kind == TypeKind::record) return ir[type.data].name;
  if (type.kind == TypeKind::option) return variant == ir::kNone ? "none" : "some";
  return fmt::format("{}::{}", ir[type.data].name, type.variants[variant].name);
}

void write_show_variant(Writer& out, Unit& unit, ir::TypeId id, std::size_t variant) {
  const ir::Type& type = unit.ir()[id];
  const std::string head = head_of(unit.ir(), type, variant);
  const std::span<const ir::Field> payload = type.payload(variant);
  if (payload.empty()) {
    out.line("return {};", quote(head));
    return;
  }
  const bool is_record = type.kind == TypeKind::record;
  for (const ir::Field& field : payload) {
    std::string before = ", ";
    if (&field == payload.data()) before = head + (is_record ? " { " : "(");
    if (is_record) before += field.name + ": ";
    const auto index = static_cast<std::size_t>(&field - type.fields.data());
    const Code part{.text = "$value." + solidity::field_name(unit.ir(), id, index)};
    out.line("$text = string.concat($text, {}, {});", quote(before),
             shown(unit, field.type, part).text);
  }
  out.line("return string.concat($text, {});", quote(is_record ? " }" : ")"));
}

void write_show(Writer& out, Unit& unit, ir::TypeId id) {
  const ir::Type& type = unit.ir()[id];
  const auto function = out.block("function $name({} $value) pure returns (string memory $text)",
                                  unit.variable("", id).located_type());
  if (type.is_collection()) {
    write_show_collection(out, unit, id);
    return;
  }
  std::size_t variant = 0;
  for (; variant + 1 < type.variants.size(); ++variant) {
    const auto then =
        out.block("if ($value{} == {})", type.has_tag() ? ".tag" : "", unit.tag(id, variant));
    write_show_variant(out, unit, id, variant);
  }
  write_show_variant(out, unit, id, variant);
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

/// All integers of one signedness share their helpers.
std::string family_of(const ir::Module& ir, ir::TypeId id) {
  if (ir[id].kind == TypeKind::integer) return ir[id].number.is_signed ? "Int" : "Uint";
  return capitalized(solidity::type_label(ir, id));
}

}  // namespace

Code shown(Unit& unit, ir::TypeId type, const Code& value) {
  const ir::Type& info = unit.ir()[type];
  if (info.kind == TypeKind::boxed)
    return shown(unit, info.value, call(solidity::unboxing_helper(unit, type), {value}));
  if (info.kind != TypeKind::enumeration && (info.is_word() || info.is_text()))
    return call(unit.import(kReportPath, "show" + family_of(unit.ir(), type)), {value});
  return call(
      labelled_helper(unit, "show", type, [&](Writer& out) { write_show(out, unit, type); }),
      {value});
}

Code shown_list(solidity::Body& body, const std::string& name,
                const std::vector<ir::Local>& parameters, const solidity::Codes& values) {
  if (values.empty()) return {.text = quote(name + "()")};
  const Code text =
      body.declare(body.unit().variable("text", ir::kString), Code{.text = quote(name + '(')});
  for (std::size_t i = 0; i < values.size(); ++i) {
    body.assign(text, call("string.concat", {text,
                                             shown(body.unit(), parameters[i].type, values[i]),
                                             {.text = quote(i + 1 < values.size() ? ", " : ")")}}));
  }
  return text;
}

std::string comparison_helper(Unit& unit, ir::Op op, ir::TypeId type) {
  const ir::Type& info = unit.ir()[type];
  const bool is_integer = info.kind == TypeKind::integer;
  const auto write = [&](Writer& out) {
    const Code actual{.text = "$actual"};
    const Code expected{.text = "$expected"};
    Code wanted = shown(unit, type, expected);
    if (op != ir::Op::equal)
      wanted = call("string.concat", {{.text = quote(ir::expected_relation(op))}, wanted});
    const Code fails = info.is_word()
                           ? comparison(actual, ir::spelling(ir::opposite(op)), expected)
                           : equality(unit.ir(), type, actual, expected, op != ir::Op::equal);
    const auto function =
        out.block("function $name({0} $actual, {0} $expected, string memory $step) pure",
                  is_integer ? solidity::integer_type({.is_signed = info.number.is_signed})
                             : unit.variable("", type).located_type());
    const auto then = out.block("if ({})", fails.text);
    out.line("{}($step, {}, {});", unit.import(kReportPath, "mismatch"), wanted.text,
             shown(unit, type, actual).text);
  };
  if (!is_integer) return labelled_helper(unit, relation_name(op), type, write);
  return helper(unit, fmt::format("{}{}", relation_name(op), family_of(unit.ir(), type)), "",
                write);
}

}  // namespace cambrian::foundry
