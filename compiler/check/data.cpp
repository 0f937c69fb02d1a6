#include <cctype>
#include <charconv>

#include "check/expressions.h"
#include "support/text.h"

// Building and taking apart texts, tuples, records and variants.
namespace cambrian::check {
namespace {

using ir::TypeKind;

std::vector<std::string_view> field_names(const ir::Type& type) {
  return map_each(type.fields, [](const ir::Field& field) { return std::string_view{field.name}; });
}

std::optional<std::size_t> find_field(const ir::Type& type, std::string_view name) {
  std::size_t position = type.fields.size();
  if (type.kind == TypeKind::tuple) {
    if (std::from_chars(name.begin(), name.end(), position).ptr != name.end()) return std::nullopt;
  } else if (type.kind == TypeKind::record) {
    position = static_cast<std::size_t>(std::ranges::find(type.fields, name, &ir::Field::name) -
                                        type.fields.begin());
  }
  return position < type.fields.size() ? std::optional{position} : std::nullopt;
}

}  // namespace

ExprId ExprChecker::on(const ast::Text& e, Span span) {
  std::string bytes = decode_escapes(e.undecoded);
  if (!e.is_bytes && find_invalid_utf8(bytes)) bytes = e.undecoded;
  return ir_.text(e.is_bytes ? ir::kBytes : ir::kString, std::move(bytes), span);
}

ExprId ExprChecker::on(const ast::Optional& e, Span span, Hint slot) {
  if (e.payload == nullptr) return ir_.literal(ir_.types.option(ir::kUnknown), 0, span);
  const bool is_guided = slot && ir_[slot->type].kind == TypeKind::option;
  const ExprId payload =
      is_guided ? check(e.payload, slot->of(ir_[slot->type].value)) : infer(e.payload);
  return c_.is_invalid(payload) ? payload : ir_.some(payload, span);
}

ExprId ExprChecker::on(const ast::Tuple& e, Span span, Hint slot) {
  const bool is_guided = slot && ir_[slot->type].kind == TypeKind::tuple &&
                         ir_[slot->type].fields.size() == e.items.size();
  ir::Exprs components;
  for (const ast::Expr* const item : e.items) {
    components.push_back(is_guided
                             ? check(item, slot->of(ir_[slot->type].fields[components.size()].type))
                             : infer(item));
  }
  return c_.any_invalid(components) ? c_.invalid() : ir_.tuple(std::move(components), span);
}

std::optional<std::size_t> ExprChecker::field_given(TypeId record, ast::Name name,
                                                    Set<std::size_t>& given) {
  const std::optional<std::size_t> field = find_field(ir_[record], name.text);
  if (!field) {
    c_.diags.error("V68", name.span, "{} has no field `{}`", c_.describe(record), name.text)
        .suggest(name.text, field_names(ir_[record]));
  } else if (!given.insert(*field).second) {
    c_.diags.error("V68", name.span, "the field `{}` is given twice", name.text);
    return std::nullopt;
  }
  return field;
}

ExprId ExprChecker::new_record(TypeId type, const ast::RecordLiteral& e, Span span) {
  const TypeId record = ir_.unboxed(type);
  const std::vector<ir::Field>& fields = ir_[record].fields;
  ir::Exprs values(fields.size(), c_.invalid());
  Set<std::size_t> given;
  for (const ast::Field& written : e.fields) {
    const std::optional<std::size_t> field = field_given(record, written.name, given);
    if (!field) return c_.invalid();
    values[*field] = check(written.value, {.type = fields[*field].type, .code = mismatch_code()});
  }
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!given.contains(i)) missing.push_back(fmt::format("`{}`", fields[i].name));
  }
  if (!missing.empty()) c_.diags.error("V68", span, "this gives no value to {}", join(missing));
  if (c_.any_invalid(values)) return c_.invalid();
  // The first panic wins, in the order in which the fields are written.
  Bindings bindings;
  if (!std::ranges::is_sorted(given)) {
    for (const std::size_t field : given) {
      if (ir_[values[field]].facts.may_fail())
        values[field] = share(values[field], fields[field].name, bindings);
    }
  }
  return ir_.let(bindings, ir_.convert(ir_.add(ir::Construct{}, values, record, span), type));
}

ExprId ExprChecker::changed_record(const ast::RecordLiteral& e, Span span) {
  const ExprId original = simple_name(e.name);
  ExprId record = unbox(c_, original);
  const TypeId type = ir_.type_of(record);
  if (type == ir::kInvalid || type == ir::kUnknown) return record;
  if (ir_[type].kind != TypeKind::record) {
    c_.diags.error(mismatch_code(), e.name.span, "{} is no record", c_.describe(type));
    return c_.invalid();
  }
  const Nested nested(c_, e.fields.size());
  Set<std::size_t> given;
  for (const ast::Field& written : e.fields) {
    const std::optional<std::size_t> field = field_given(type, written.name, given);
    if (!field) return c_.invalid();
    const ExprId value =
        check(written.value, {.type = ir_[type].fields[*field].type, .code = mismatch_code()});
    if (c_.is_invalid(value)) return value;
    record = ir_.add(ir::Update{*field}, {record, value}, type, span);
  }
  return ir_.convert(record, ir_.type_of(original));
}

ExprId ExprChecker::on(const ast::RecordLiteral& e, Span span) {
  if (std::isupper(static_cast<unsigned char>(e.name.text[0])) == 0) return changed_record(e, span);
  const TypeId type = resolve_type(c_, {.span = e.name.span, .name = e.name}, home_);
  if (ir_[ir_.unboxed(type)].kind == TypeKind::record) return new_record(type, e, span);
  if (ir_.unboxed(type) != ir::kInvalid) {
    c_.diags.error("V68", e.name.span, "{} is no record", c_.describe(type));
  }
  return c_.invalid();
}

std::optional<ExprId> ExprChecker::variant(TypeId type, ast::Name name, const ast::Exprs* payload,
                                           Span span) {
  const TypeId structure = ir_.unboxed(type);
  const ir::Type& info = ir_[structure];
  if (structure == ir::kInvalid) return c_.invalid();
  const auto found = std::ranges::find(info.variants, name.text, &ir::Variant::name);
  if (found == info.variants.end() || info.kind == TypeKind::option) return std::nullopt;
  const auto number = static_cast<std::size_t>(found - info.variants.begin());
  const std::optional<ir::Exprs> values =
      arguments(payload == nullptr ? ast::Exprs{} : *payload, ir::types_of(info.payload(number)),
                name, call_codes());
  if (!values) return c_.invalid();
  if (info.is_word() || (number == 0 && values->empty())) return ir_.literal(type, number, span);
  return ir_.convert(ir_.add(ir::Construct{number}, *values, structure, span), type);
}

ExprId ExprChecker::on(const ast::Select& e, Span span) {
  if (const Namespace* const names = named_space(e.base)) {
    return inner_constant(*names, std::get<ast::Path>(e.base->node).names[0], e.field, span);
  }
  if (lacks_instance(e.base)) return c_.invalid();
  const ExprId base = unbox(c_, typed(infer(e.base)));
  if (c_.is_invalid(base) || ir_.type_of(base) == ir::kUnknown) return base;
  const ir::Type& type = c_.type_of(base);
  if (const auto field = find_field(type, e.field.text)) return ir_.project(base, *field, span);
  if (e.is_selector && e.field.text == "len" && (type.is_collection() || type.is_text())) {
    return ir_.primitive(ir::Op::size, {base}, span);
  }
  std::vector<std::string_view> known;
  if (type.kind == TypeKind::record) known = field_names(type);
  if (type.entity && ir_.is_instance(base)) {
    const Namespace& names = c_.namespaces[*type.entity];
    if (const auto* const member = find_in(names.members, e.field.text)) {
      return ir_.add(ir::MemberRef{*member}, {base}, ir_[*member].type, span);
    }
    if (const auto* const constant = find_in(names.constants, e.field.text)) {
      return constant_read(*constant, span);
    }
    known = names_in(names.members);
  }
  Diagnostic& error = c_.diags.error(mismatch_code(), e.field.span, "{} has no field `{}`",
                                     c_.describe(ir_.type_of(base)), e.field.text);
  error.suggest(e.field.text, known);
  if (contains(builtin_methods(type), e.field.text)) {
    error.help(fmt::format("it is a method: write `.{}()`", e.field.text));
  }
  return c_.invalid();
}

}  // namespace cambrian::check
