#include "check/attributes.h"
#include "check/property_parts.h"
#include "ir/evaluate.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

class InstanceChecker {
 public:
  InstanceChecker(PropertyContext& p, const ast::Instance& syntax)
      : p_(p), c_(p.c), syntax_(syntax) {}

  checked::Instance run(std::size_t number) {
    const std::size_t errors = c_.diags.error_count();
    check_header(number);
    instance_.start = check_start(p_, syntax_.start);
    for (const auto& pin : instance_.start.pins) {
      if (pin.value) instance_.header.own_pins.push_back(pin.span);
    }
    for (const auto& entry : instance_.start.context) {
      if (entry.value) instance_.header.own_context.push_back(entry.span);
    }
    check_inputs();
    if (!syntax_.is_fuzz && c_.diags.error_count() == errors) {
      warn_of_stars();
      warn_of_assumptions();
    }
    return std::move(instance_);
  }

 private:
  void check_header(std::size_t number) {
    const ir::Theorem& property = p_.property.header;
    ir::Test& header = instance_.header;
    const Attributes attributes(c_, syntax_.attributes, {"tag", "runs", "seed", "skip_from"});
    header.title = syntax_.title ? fmt::format("{} - {}", property.title, syntax_.title->text)
                                 : fmt::format("{} #{}", property.title, number);
    header.tag = attributes.text("tag").value_or(property.tag);
    header.span = syntax_.span;
    header.subject = property.subject;
    header.skips_from = attributes.find("skip_from") != nullptr;
    header.is_fuzz = syntax_.is_fuzz;
    // As in the project file, a seed of zero is none.
    const ast::Attribute* const seed = attributes.find("seed");
    if (seed != nullptr && seed->number != Word{}) header.seed = seed->number.value_or(0).low();
    if (const ast::Attribute* const runs = attributes.find("runs")) {
      header.runs = static_cast<std::uint32_t>(runs->number.value_or(0).low());
      if (header.runs == 0U)
        c_.diags.error("T55", runs->span, "with no runs, nothing would be tested");
    }
  }

  /// Null after an error.
  const ir::LocalId* find_parameter(ast::Name name, Set<ir::LocalId>& listed) {
    const auto names =
        map_each(p_.syntax.parameters, [](const ast::TypedName& n) { return n.name.text; });
    const auto found = std::ranges::find(names, name.text);
    if (found == names.end()) {
      Diagnostic& error =
          c_.diags.error("T11", name.span, "the property has no parameter `{}`", name.text);
      error.suggest(name.text, names);
      if (c_.namespaces[p_.subject].members.contains(name.text)) {
        error.help(fmt::format("add a parameter, and pin the member to it: `with {{ {}: ... }}`",
                               name.text));
      }
      return nullptr;
    }
    const ir::LocalId& parameter =
        p_.property.parameters[static_cast<std::size_t>(found - names.begin())];
    if (listed.insert(parameter).second) return &parameter;
    c_.diags.error("T11", name.span, "`{}` is listed twice", name.text);
    return nullptr;
  }

  void check_inputs() {
    Set<ir::LocalId> listed;
    const auto parameters = map_each(syntax_.inputs, [&](const ast::InstanceInput& input) {
      return find_parameter(input.name, listed);
    });
    if (!syntax_.is_fuzz && !contains(parameters, nullptr)) report_unbound(listed);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i] == nullptr) continue;
      const ast::InstanceInput& input = syntax_.inputs[i];
      if (input.range.has_value() != syntax_.is_fuzz) {
        report_wrong_form(input);
      } else if (!input.range) {
        bind(*parameters[i], input.value);
      } else if (const auto range = check_range(p_, *parameters[i], *input.range, listed)) {
        instance_.ranges.push_back(*range);
      }
      listed.erase(*parameters[i]);
    }
  }

  void report_unbound(const Set<ir::LocalId>& listed) {
    std::vector<std::string> missing;
    for (const ir::LocalId parameter : p_.property.parameters) {
      if (!listed.contains(parameter))
        missing.push_back(fmt::format("`{}`", c_.ir[parameter].name));
    }
    if (missing.empty()) return;
    c_.diags.error("T18", syntax_.span, "this `test` gives no value to {}", join(missing));
  }

  void report_wrong_form(const ast::InstanceInput& input) {
    if (input.range) {
      c_.diags.error("T17", input.span, "a `test` instance takes values, not ranges")
          .help("make it a `fuzz`");
    } else {
      c_.diags.error("T17", input.span, "a `fuzz` instance takes ranges, not values")
          .help(fmt::format("write `{0} in {1}..={1}`", input.name.text,
                            c_.sources.excerpt(input.value->span)));
    }
  }

  void bind(ir::LocalId parameter, const ast::Expr* syntax) {
    const ExprId value = p_.checker.check(syntax, {.type = c_.ir[parameter].type, .code = "T53"});
    if (!p_.is_input_only(value) || !ir::free_locals(c_.ir, value).empty()) {
      c_.diags.error("T53", syntax->span, "a `test` instance binds its parameters to constants");
    }
    instance_.bindings.push_back({.local = parameter, .value = value});
  }

  void warn_of_stars() {
    for (const auto& pin : p_.property.start.pins) {
      const auto* const own = checked::find_setting(instance_.start.pins, pin.key);
      if (pin.value || (own != nullptr && own->value)) continue;
      c_.diags
          .warning("W8", syntax_.span,
                   "the property draws `{}`, but this `test` leaves it as constructed", pin.name)
          .help(fmt::format("add `with {{ {}: ... }}` to it", pin.name));
    }
  }

  void warn_of_assumptions() {
    ir::Bindings known;
    const auto learn = [&](const ir::Bind& bound) {
      if (auto value = ir::evaluate(c_.ir, bound.value, known).value)
        known[bound.local] = std::move(*value);
    };
    for (const ir::Bind& bound : instance_.bindings) learn(bound);
    for (const checked::Step& step : p_.property.steps) {
      if (!step.is_input_only) continue;
      if (const auto* const bound = step.as<ir::Bind>()) {
        if (!c_.is_invalid(bound->value)) learn(*bound);
        continue;
      }
      const ExprId condition = step.as<ir::Assume>()->condition;
      if (c_.is_invalid(condition)) continue;
      const ir::Evaluation result = ir::evaluate(c_.ir, condition, known);
      const bool panics = result.panic != Panic::none;
      if (!panics && !(result.value && result.value->word.is_zero())) continue;
      c_.diags.warning("W20", syntax_.span,
                       "`{}` {} for these values, and a `test` instance drops it",
                       c_.sources.excerpt(step.span), panics ? "panics" : "is false");
      return;
    }
  }

  PropertyContext& p_;
  Context& c_;
  const ast::Instance& syntax_;
  checked::Instance instance_;
};

}  // namespace

checked::Instance check_instance(PropertyContext& p, const ast::Instance& syntax,
                                 std::size_t number) {
  return InstanceChecker(p, syntax).run(number);
}

}  // namespace cambrian::check
