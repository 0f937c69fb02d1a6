#include "foundry/draws.h"

#include "foundry/support.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::foundry {
namespace {

using ir::TypeKind;
using solidity::Body;
using solidity::call;
using solidity::Code;
using solidity::Codes;
using solidity::Unit;

/// What Foundry draws for an input.
enum class Source : std::uint8_t { value, word, dice };

Source source_of(const ir::Module& ir, const ir::Draw& draw) {
  const ir::Type& type = ir[ir[draw.local].type];
  // Foundry would draw an enum out of its range.
  if (draw.among || type.kind == TypeKind::enumeration) return Source::word;
  return type.is_word() || type.is_text() ? Source::value : Source::dice;
}

Code library_call(Unit& unit, const std::string& name, const Codes& arguments) {
  return call(unit.import(kDrawPath, name), arguments);
}

/// Makes a value of a word type from any `uint256`.
Code from_word(Unit& unit, ir::TypeId type, const Code& word) {
  const ir::Type& info = unit.ir()[type];
  if (type == ir::kU256) return word;
  if (type == ir::kBool) return {.text = word.text + " % 2 == 1", .depth = word.depth};
  if (info.kind == TypeKind::enumeration) {
    return Code{.text = fmt::format("{} % {}", word.text, info.variants.size()),
                .depth = word.depth}
        .as(unit.type(type));
  }
  Code number =
      (info.number.is_signed ? word.as("int256") : word).as(solidity::integer_type(info.number));
  if (info.kind == TypeKind::integer) return number;
  const Code value = number.as(unit.type(type));
  return info.kind == TypeKind::address ? library_call(unit, "plainAccount", {value}) : value;
}

/// The reverse, for a key.
Code to_word(const ir::Type& type, const Code& value) {
  if (type.kind == TypeKind::boolean) return {.text = value.text + " ? 1 : 0"};
  if (type.number.is_signed) return value.as("int256").as("uint256");
  return type.kind == TypeKind::integer ? value : value.as(solidity::integer_type(type.number));
}

/// Builds a value from `$dice`.
class Builder {
 public:
  explicit Builder(Unit& unit) : unit_(unit), ir_(unit.ir()) {}

  Code drawn(ir::TypeId id, const Code& dice = {.text = "$dice"}) {
    const ir::Type& type = ir_[id];
    if (type.is_word()) return from_word(unit_, id, library_call(unit_, "drawWord", {dice}));
    if (type.is_text()) {
      const bool is_string = id == ir::kString;
      const Code text =
          library_call(unit_, "drawText", {dice, {.text = fmt::to_string(is_string)}});
      return is_string ? text.as("string") : text;
    }
    return call(labelled_helper(unit_, "draw", id, [&](Writer& out) { write(out, id); }), {dice});
  }

 private:
  std::string from_dice(const std::string& name, const std::string& argument = "") {
    return fmt::format("{}($dice{})", unit_.import(kDrawPath, name),
                       argument.empty() ? "" : ", " + argument);
  }

  void write(Writer& out, ir::TypeId id) {
    const ir::Type& type = ir_[id];
    const auto function =
        out.block("function $name({} memory $dice) view returns ({} memory $value)",
                  unit_.import(kDrawPath, "Dice"), unit_.type(id));
    if (type.kind == TypeKind::boxed) {
      out.line("if ({} != 0) $value = {}({});", from_dice("spend", "8"),
               solidity::boxing_helper(unit_, id), drawn(type.value).text);
    } else if (type.kind == TypeKind::vector) {
      out.line("$value = new {}({});", unit_.type(id), from_dice("drawSize"));
      out.line("for (uint256 $i; $i < $value.length; $i++) $value[$i] = {};",
               drawn(type.value).text);
    } else if (type.kind == TypeKind::map) {
      write_map(out, id);
    } else {
      write_structure(out, id);
    }
  }

  void write_map(Writer& out, ir::TypeId id) {
    const ir::Type& type = ir_[id];
    const bool has_words = ir_[type.key].is_word();
    if (has_words) out.line("uint256[] memory $keys = {};", from_dice("drawKeys"));
    const auto loop = out.block("for (uint256 $i = {}; $i > 0; $i--)",
                                has_words ? "$keys.length" : from_dice("drawSize"));
    const Code key =
        has_words ? from_word(unit_, type.key, {.text = "$keys[$i - 1]"}) : drawn(type.key);
    out.line("$value = {}($value, {}, {});", solidity::map_helper(unit_, ir::Op::map_insert, id),
             key.text, drawn(type.value).text);
  }

  void write_structure(Writer& out, ir::TypeId id) {
    const ir::Type& type = ir_[id];
    if (type.has_tag()) {
      out.line("$value.tag = {}({});", unit_.tag_type(id),
               from_dice("roll", fmt::to_string(type.variants.size())));
    }
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      const std::string condition =
          type.has_tag() ? fmt::format("if ($value.tag == {}) ", unit_.tag(id, type.variant_of(i)))
                         : "";
      out.line("{}$value.{} = {};", condition, solidity::field_name(ir_, id, i),
               drawn(type.fields[i].type).text);
    }
  }

  Unit& unit_;
  const ir::Module& ir_;
};

Code bounded(Body& body, ir::TypeId type, const Code& draw, const ir::Range& range) {
  const ir::Type& info = body.unit().ir()[type];
  const bool is_address = info.kind == TypeKind::address;
  const std::string integer = solidity::integer_type(info.number);
  Codes arguments = with_first(draw, body.operands({range.low, range.high}));
  for (Code& argument : arguments) {
    if (is_address) argument = argument.as(integer);
  }
  arguments.push_back({.text = fmt::format("type({}).max", integer)});
  Code code = library_call(body.unit(), info.number.is_signed ? "boundSigned" : "bound", arguments);
  if (type != ir::kU256) code = code.as(integer);
  return is_address ? code.as("address") : code;
}

Code built(Body& body, const ir::Draw& draw, const Code& words) {
  Unit& unit = body.unit();
  const Code dice =
      body.declare({.name = "dice", .type = unit.import(kDrawPath, "Dice"), .in_memory = true},
                   library_call(unit, "newDice", {words}));
  for (const ir::ExprId key : draw.likely_keys) {
    const ir::Type& type = unit.ir()[unit.ir().type_of(key)];
    const Code code = body.expr(key);
    body.statement(type.is_word() ? library_call(unit, "suggestKey", {dice, to_word(type, code)})
                                  : library_call(unit, "suggestText", {dice, code.as("bytes")}));
  }
  return Builder(unit).drawn(unit.ir()[draw.local].type, dice);
}

}  // namespace

std::vector<solidity::Variable> fuzz_parameters(Unit& unit, const ir::Steps& steps,
                                                const std::vector<ir::Input>& inputs) {
  Map<ir::LocalId, Source> sources;
  for (const ir::Step& step : steps) {
    if (const auto* const draw = step.as<ir::Draw>())
      sources[draw->local] = source_of(unit.ir(), *draw);
  }
  return map_each(inputs, [&](const ir::Input& input) {
    const ir::Local& local = unit.ir()[input.local];
    const Source source = sources.at(input.local);
    if (source == Source::value) return unit.variable(local.name, local.type);
    return solidity::Variable{.name = local.name + "_draw",
                              .type = source == Source::word ? "uint256" : "uint256[8]",
                              .in_memory = source == Source::dice};
  });
}

Code write_draw(Body& body, const ir::Draw& draw, const Code& parameter) {
  Unit& unit = body.unit();
  const ir::Local& local = unit.ir()[draw.local];
  const solidity::Variable variable = unit.variable(local.name, local.type);
  if (draw.among) {
    const Code list = body.held(*draw.among, "choices");
    return body.declare(
        variable,
        list.at({.text = fmt::format("{} % {}.length", parameter.text, list.text), .depth = 3}));
  }
  const Source source = source_of(unit.ir(), draw);
  if (source == Source::word) return body.declare(variable, from_word(unit, local.type, parameter));
  if (source == Source::dice) return body.declare(variable, built(body, draw, parameter));
  if (draw.range) {
    body.assign(parameter, bounded(body, local.type, parameter, *draw.range));
  } else if (draw.is_duration) {
    body.assign(parameter, library_call(unit, "duration", {parameter}));
  } else if (unit.ir()[local.type].kind == TypeKind::address) {
    body.assign(parameter, library_call(unit, "plainAccount", {parameter}));
  }
  return parameter;
}

}  // namespace cambrian::foundry
