#include "lean/codecs.h"

#include "ir/abi.h"
#include "lean/data.h"

namespace cambrian::lean {
namespace {

using ir::TypeKind;

Term side_by_side(const TermList& codecs) { return atom("abi" + list_of(codecs).text); }

TermList codecs_of(Model& model, const std::vector<ir::TypeId>& types) {
  return map_each(types, [&](ir::TypeId type) { return codec(model, type); });
}

/// A record or an enum with payloads goes through the tuple of its tag and fields.
void write_declared(Writer& out, Model& model, ir::TypeId id) {
  const ir::Type& type = model.ir[id];
  NameScope locals(&model.names.globals());
  const Term x = atom(claim(locals, "x"));
  TermList codecs = codecs_of(model, ir::types_of(type.fields));
  TermList apart;
  if (type.has_tag()) {
    codecs.insert(codecs.begin(), applied("Abi.tag", {atom(fmt::to_string(type.variants.size()))}));
    apart.push_back(x.dot("ctorIdx"));
  }
  for (std::size_t i = 0; i < type.fields.size(); ++i) apart.push_back(field_of(model, id, x, i));
  const TermList parts = components(x, apart.size());
  std::string together = type.has_tag() ? "" : constructed(model, id, 0, parts).text;
  for (std::size_t i = 0; i < type.variants.size(); ++i) {
    const auto payload =
        std::span{parts}.subspan(1 + type.variants[i].first, type.variants[i].count);
    const std::string value = constructed(model, id, i, {payload.begin(), payload.end()}).text;
    together += i + 1 == type.variants.size()
                    ? value
                    : fmt::format("if {} = {} then {}\n      else ", parts[0].text, i, value);
  }
  out.line("def {0}.abi : Abi.Fields {0} :=", type_term(model, id).text);
  out.line("  {}.via\n    (fun {} => {})\n    fun {} =>\n      {}", side_by_side(codecs).text,
           x.text, tuple_of(apart).text, x.text, together);
}

Term structure_fields(Model& model, ir::TypeId id) {
  const ir::Type& type = model.ir[id];
  if (type.kind == TypeKind::tuple) return abi_fields(model, ir::types_of(type.fields));
  if (type.kind == TypeKind::option) return applied("Abi.option", {codec(model, type.value)});
  return atom(model.define(type_term(model, id).text + ".abi",
                           [&](Writer& out) { write_declared(out, model, id); }));
}

Term enum_codec(Model& model, ir::TypeId id) {
  const std::string name = type_term(model, id).text;
  return atom(model.define(name + ".abi", [&](Writer& out) {
    need_number(model, id);
    const auto variants = map_each(model.names.variants(model.ir[id].data),
                                   [](const std::string& variant) { return atom("." + variant); });
    out.line("def {0}.abi : Abi.Codec {0} := Abi.enum {1}", name, list_of(variants).text);
  }));
}

}  // namespace

Term codec(Model& model, ir::TypeId id) {
  const ir::Type& type = model.ir[id];
  if (type.is_structure()) return applied("Abi.tuple", {structure_fields(model, id)});
  if (type.is_text() || type.kind == TypeKind::boxed) return atom("Abi.bytes");
  if (type.kind == TypeKind::vector) return applied("Abi.array", codecs_of(model, {type.value}));
  if (type.kind == TypeKind::map) {
    need_equality(model, type.key);
    return applied("Abi.map", codecs_of(model, {type.key, type.value}));
  }
  if (type.kind == TypeKind::enumeration) return enum_codec(model, id);
  if (id == ir::kBool || id == ir::kBytes4)
    return atom(id == ir::kBool ? "Abi.bool" : "Abi.bytes4");
  return applied(type.number.is_signed ? "Abi.int" : "Abi.uint",
                 {atom(fmt::to_string(type.number.bits))});
}

Term abi_fields(Model& model, const std::vector<ir::TypeId>& types) {
  return side_by_side(codecs_of(model, types));
}

Term reply_fields(Model& model, ir::RouteId id) {
  const std::optional<ir::TypeId> result = model.ir[id].result;
  if (!result) return abi_fields(model, {});
  return ir::spreads_result(model.ir, id) ? structure_fields(model, *result)
                                          : abi_fields(model, {*result});
}

Term encoded(Model& model, const std::vector<ir::TypeId>& types, const TermList& values) {
  return applied("Abi.encode", {abi_fields(model, types), tuple_of(values)});
}

Term packed(Model& model, ir::TypeId id, const Term& value) {
  const ir::Type& type = model.ir[id];
  if (type.is_text()) return value;
  if (!type.is_word()) return applied("List.flatMap", {codec(model, type.value).dot("put"), value});
  need_number(model, id);
  return applied("Abi.packed", {atom(fmt::to_string((type.number.bits + 7) / 8)), value});
}

Term datum(Model& model, ir::TypeId id, const Term& value) {
  need_number(model, id);
  return applied(model.ir[id].is_word() ? "datum" : codec(model, id).dot("datum").text, {value});
}

Term call_data(Model& model, ir::RouteId id, const TermList& arguments) {
  const std::string selector = ir::selector(ir::signature(model.ir, id));
  if (arguments.empty()) return text_literal(selector);
  const Term word = atom(fmt::format("(0x{} : Bytes4)", Word::from_big_endian(selector).hex()));
  return compound(
      fmt::format("{} ++ {}", packed(model, ir::kBytes4, word).text,
                  encoded(model, model.ir.types_of(model.ir[id].parameters), arguments).text));
}

}  // namespace cambrian::lean
