#include "check/expressions.h"

// Uses of events and errors.
namespace cambrian::check {

std::optional<ir::SignalId> ExprChecker::find_signal(ast::Name name, bool is_event,
                                                     const ast::Exprs* given) {
  std::vector<const Namespace*> spaces{test.callee ? &c_.namespaces[*test.callee] : &home_,
                                       &c_.top};
  // A test also sees what any other entity may log or throw.
  if (place_ == Place::test) {
    spaces.push_back(&home_);
    for (const auto& [other, entity] : c_.entities) spaces.push_back(&c_.namespaces[entity]);
  }
  const auto signals = [&](const Namespace* names) -> const Table<ir::SignalId>& {
    return is_event ? names->events : names->errors;
  };
  const auto fits = [&](const ir::SignalId* id) {
    return id != nullptr && (given == nullptr || ir_[*id].fields.size() == given->size());
  };
  std::optional<ir::SignalId> found;
  for (const Namespace* const names : spaces) {
    const ir::SignalId* const id = find_in(signals(names), name.text);
    if (id != nullptr && (fits(id) || place_ != Place::test)) return *id;
    if (id != nullptr && !found) found = *id;
  }
  if (found) return found;
  std::vector<std::string_view> known;
  for (const Namespace* const names : spaces) append(known, names_in(signals(names)));
  c_.diags
      .error(is_event ? Code{"V34"} : Code{"V38"}, name.span, "there is no {} `{}`",
             is_event ? "event" : "error", name.text)
      .suggest(name.text, known);
  return std::nullopt;
}

ir::Failure ExprChecker::failure(const ast::Throw& thrown) {
  using Kind = ir::Failure::Kind;
  if (thrown.code) return {.kind = Kind::code, .code = *thrown.code};
  if (!thrown.error) return {.kind = Kind::any};
  ir::Failure result{.kind = Kind::panic};
  std::vector<TypeId> types{ir::kU256};
  if (place_ != Place::test || thrown.error->text != "Panic") {
    const auto error =
        find_signal(*thrown.error, false, thrown.arguments ? &*thrown.arguments : nullptr);
    if (!error) return {.kind = Kind::any};
    result = {.kind = Kind::error, .error = *error};
    types = ir::types_of(ir_[*error].fields);
  }
  // An expectation without parentheses takes any arguments.
  if (!thrown.arguments && place_ == Place::test) return result;
  result.arguments = arguments(thrown.arguments.value_or(ast::Exprs{}), types, *thrown.error,
                               {.count = "V39", .type = "V39"})
                         .value_or(ir::Exprs{});
  return result;
}

ir::Emit ExprChecker::log(ast::Name event, const ast::Exprs& given) {
  const std::optional<ir::SignalId> found = find_signal(event, true, &given);
  if (!found) return {};
  const auto values =
      arguments(given, ir::types_of(ir_[*found].fields), event, {.count = "V35", .type = "V35"});
  return {.event = *found, .arguments = values.value_or(ir::Exprs{})};
}

}  // namespace cambrian::check
