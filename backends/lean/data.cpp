#include "lean/data.h"

#include "ir/world.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

using ir::TypeKind;

void write_default(Writer& out, const std::string& type, const std::string& constructor,
                   std::size_t fields) {
  out.gap();
  out.line("instance : Inhabited {} := ⟨{}⟩", type,
           applied(constructor, TermList(fields, atom("default"))).text);
}

void write_enum(Writer& out, Model& model, const ir::Type& type) {
  const std::vector<std::string>& variants = model.names.variants(type.data);
  out.line("inductive {} : Type", model.names[type.data]);
  for (std::size_t i = 0; i < variants.size(); ++i) {
    std::string payload;
    for (const ir::Field& field : type.payload(i)) {
      payload += fmt::format(" (_ : {})", type_term(model, field.type).text);
    }
    out.line("  | {}{}", variants[i], payload);
  }
  write_default(out, model.names[type.data], "." + variants[0], type.payload(0).size());
}

std::string declared(Model& model, const ir::Type& type) {
  return model.define(model.names[type.data], [&](Writer& out) {
    model.write_comment(out, model.ir[type.data]);
    if (type.kind != TypeKind::record) {
      write_enum(out, model, type);
      return;
    }
    auto name = model.names.fields(type.data).begin();
    write_structure(out, model.names[type.data], map_each(type.fields, [&](const ir::Field& field) {
                      return std::pair{*name++, type_term(model, field.type)};
                    }));
  });
}

/// A function from an enum to one field of one of its variants.
void need_projection(Model& model, const ir::Type& type, std::size_t field) {
  const std::string owner = declared(model, type);
  const std::string name = owner + "." + model.names.fields(type.data)[field];
  model.define(name, [&](Writer& out) {
    const std::size_t position = type.variant_of(field);
    const ir::Variant& variant = type.variants[position];
    TermList pattern(variant.count, atom("_"));
    NameScope locals(&model.names.globals());
    const Term held = pattern[field - variant.first] = atom(claim(locals, "x"));
    out.line("def {} : {} → {}", name, owner, type_term(model, type.fields[field].type).text);
    out.line("  | {} => {}", applied("." + model.names.variants(type.data)[position], pattern).text,
             held.text);
    if (type.variants.size() > 1) out.line("  | _ => default");
  });
}

}  // namespace

Term type_term(Model& model, ir::TypeId id) {
  const ir::Type& type = model.ir[id];
  if (type.is_declared()) return atom(declared(model, type));
  if (type.is_text() || type.kind == TypeKind::boxed) return atom("Bytes");
  const TermList parts =
      map_each(type.parts(), [&](ir::TypeId part) { return type_term(model, part); });
  switch (type.kind) {
    case TypeKind::boolean: return atom("Bool");
    case TypeKind::address: return atom("Address");
    case TypeKind::fixed_bytes: return atom(fmt::format("Bytes{}", type.number.bits / 8));
    case TypeKind::vector: return applied("List", parts);
    case TypeKind::map: return applied("Map", parts);
    case TypeKind::option: return applied("Option", parts);
    case TypeKind::tuple: return product_of(parts);
    default: return atom(fmt::format("{}{}", type.number.is_signed ? 'I' : 'U', type.number.bits));
  }
}

Term result_type(Model& model, ir::RouteId id) {
  const std::optional<ir::TypeId> result = model.ir[id].result;
  return result ? type_term(model, *result) : atom("Unit");
}

void write_structure(Writer& out, const std::string& name,
                     const std::vector<std::pair<std::string, Term>>& fields) {
  out.line("structure {} : Type where", name);
  for (const auto& [field, type] : fields) out.line("  {} : {}", field, type.text);
  write_default(out, name, ".mk", fields.size());
}

void need_equality(Model& model, ir::TypeId id) {
  const ir::Type& type = model.ir[id];
  if (type.kind == TypeKind::boxed) return;
  if (!type.is_declared()) {
    for (const ir::TypeId part : type.parts()) need_equality(model, part);
    return;
  }
  const std::string name = declared(model, type);
  model.define("DecidableEq " + name, [&](Writer& out) {
    for (const ir::Field& field : type.fields) need_equality(model, field.type);
    out.line("deriving instance DecidableEq for {}", name);
  });
}

void need_number(Model& model, ir::TypeId id) {
  if (model.ir[id].kind != TypeKind::enumeration) return;
  const std::string name = declared(model, model.ir[id]);
  model.define("Word " + name,
               [&](Writer& out) { out.line("instance : Word {} := ⟨(·.ctorIdx)⟩", name); });
}

Term literal(Model& model, ir::TypeId id, const Word& word) {
  const ir::Type& type = model.ir[id];
  const auto untyped = [](std::string text) {
    return Term{.text = std::move(text), .needs_type = true};
  };
  if (type.is_structure()) return untyped(type.kind == TypeKind::option ? "none" : "default");
  if (!type.is_word()) return untyped(type.kind == TypeKind::map ? "∅" : "[]");
  if (type.kind == TypeKind::boolean) return atom(word.is_zero() ? "false" : "true");
  if (type.kind == TypeKind::enumeration) return constructed(model, id, word.low(), {});
  if (type.kind == TypeKind::address && word == ir::kTester) return atom("tester");
  if (type.kind != TypeKind::integer && !word.is_zero()) return untyped("0x" + word.hex());
  Term number = untyped(type.number.decimal(word));
  if (type.number.is_negative(word)) number.shape = Term::Shape::compound;
  return number;
}

Term text_literal(const std::string& bytes) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(bytes, is_plain)) {
    return {.text = fmt::format("text!\"{}\"", bytes), .shape = Term::Shape::application};
  }
  std::string number = "0x";
  for (const char byte : bytes) number += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return applied("Bytes.ofNat", {atom(fmt::to_string(bytes.size())), atom(number)});
}

Term constructed(Model& model, ir::TypeId id, std::size_t variant, const TermList& payload) {
  const ir::Type& type = model.ir[id];
  if (type.kind == TypeKind::tuple) return tuple_of(payload);
  if (type.kind == TypeKind::option) {
    Term option = applied(variant == ir::kNone ? "none" : "some", payload);
    option.needs_type = payload.empty() || payload[0].needs_type;
    return option;
  }
  const bool is_record = type.kind == TypeKind::record;
  return applied(
      declared(model, type) + "." + (is_record ? "mk" : model.names.variants(type.data)[variant]),
      payload);
}

Term field_of(Model& model, ir::TypeId id, const Term& structure, std::size_t field) {
  const ir::Type& type = model.ir[id];
  if (type.kind == TypeKind::tuple) return component(structure, field, type.fields.size());
  if (type.kind == TypeKind::option) return applied(structure.dot("getD").text, {atom("default")});
  if (type.kind == TypeKind::sum) need_projection(model, type, field);
  return structure.dot(model.names.fields(type.data)[field]);
}

Term with_field(Model& model, ir::TypeId id, const Term& structure, std::size_t field,
                const Term& value) {
  const ir::Type& type = model.ir[id];
  if (type.kind == TypeKind::record) {
    return atom(fmt::format("({{ {} with {} := {} }} : {})", structure.argument(),
                            model.names.fields(type.data)[field], value.text,
                            declared(model, type)));
  }
  TermList parts = components(structure, type.fields.size());
  parts[field] = value;
  return tuple_of(parts);
}

}  // namespace cambrian::lean
