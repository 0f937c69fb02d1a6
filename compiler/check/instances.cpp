#include "check/attributes.h"
#include "check/property_parts.h"
#include "ir/evaluate.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

/// What a nested and a linked instance have in common.
checked::Instance new_instance(const checked::Property& property, std::string title, Span span,
                               const std::optional<std::string>& tag) {
  checked::Instance instance;
  instance.header.title = std::move(title);
  instance.header.tag = tag.value_or(property.header.tag);
  instance.header.span = span;
  instance.header.subject = property.header.subject;
  return instance;
}

class InstanceChecker {
 public:
  InstanceChecker(TestContext& p, const checked::Property& property, checked::Instance& instance)
      : p_(p),
        c_(p.c),
        property_(property),
        instance_(instance),
        errors_before_(c_.diags.error_count()) {}

  void check_own_start(const ast::Start& written) {
    instance_.start = check_start(p_, written);
    for (const auto& pin : instance_.start.pins) {
      if (pin.value) instance_.header.own_pins.push_back(pin.span);
    }
    for (const auto& entry : instance_.start.context) {
      if (entry.value) instance_.header.own_context.push_back(entry.span);
    }
  }

  void check_inputs(const std::vector<ast::InstanceInput>& inputs) {
    Set<ir::LocalId> listed;
    const auto parameters = map_each(inputs, [&](const ast::InstanceInput& input) {
      const ir::LocalId* const parameter = p_.find_parameter(input.name);
      if (parameter == nullptr || listed.insert(*parameter).second) return parameter;
      c_.diags.error("T11", input.name.span, "`{}` is listed twice", input.name.text);
      return static_cast<const ir::LocalId*>(nullptr);
    });
    has_unknown_input_ = contains(parameters, nullptr);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i] == nullptr) continue;
      const ast::InstanceInput& input = inputs[i];
      given_.insert(*parameters[i]);
      if (input.range.has_value() != instance_.header.is_fuzz) {
        report_wrong_form(input);
      } else if (!input.range) {
        bind(*parameters[i], input.value);
      } else if (const auto range = check_range(p_, *parameters[i], *input.range, &listed)) {
        instance_.ranges.push_back(*range);
      }
      listed.erase(*parameters[i]);
    }
  }

  /// The steps of a linked `test`, in which a `let` named after a parameter binds it.
  void check_opening(const std::vector<ast::Step>& steps) {
    for (const ast::Step* const written : expand_setups(c_, steps, p_.subject)) {
      const ast::Step& step = *written;
      if (const auto* const let = std::get_if<ast::LetStep>(&step.node)) {
        check_let(*let, step.span);
      } else if (const auto* const context = std::get_if<ast::ContextStep>(&step.node)) {
        append(instance_.steps, check_context_step(p_, *context));
      } else if (const auto* const registry = std::get_if<ast::RegistryStep>(&step.node)) {
        warn_of_registry(c_, *registry, step.span);
      } else {
        c_.diags.error("T37", step.span, "a linked `test` holds only `let`, `msg` and `sys` steps");
      }
    }
  }

  /// The steps of a linked `property`.
  void check_constraints(const std::vector<ast::Step>& steps) {
    std::vector<ast::InstanceInput> inputs;
    for (const ast::Step* const written : expand_setups(c_, steps, p_.subject)) {
      const ast::Step& step = *written;
      if (const auto* const bound = std::get_if<ast::BoundStep>(&step.node)) {
        inputs.push_back({.span = step.span, .name = bound->parameter, .range = bound->range});
      } else if (const auto* const assumed = std::get_if<ast::AssumeStep>(&step.node)) {
        const ExprId condition =
            p_.checker.check(assumed->condition, {.type = ir::kBool, .code = "T12"});
        instance_.steps.push_back({.node = ir::Assume{condition},
                                   .span = step.span,
                                   .is_input_only = p_.is_input_only(condition)});
      } else {
        c_.diags.error("T37", step.span,
                       "a linked `property` holds only `assume` and `bound` steps");
      }
    }
    check_inputs(inputs);
  }

  void finish() {
    if (instance_.header.is_fuzz) return;
    if (!has_unknown_input_) report_unbound();
    if (c_.diags.error_count() != errors_before_) return;
    warn_of_stars();
    warn_of_assumptions();
  }

 private:
  void check_let(const ast::LetStep& let, Span span) {
    const auto parameter = std::ranges::find(p_.parameters, let.name.text, [&](ir::LocalId id) {
      return std::string_view{c_.ir[id].name};
    });
    if (parameter != p_.parameters.end() && given_.insert(*parameter).second) {
      if (let.type) {
        p_.checker.check(let.value,
                         {.type = resolve_type(c_, *let.type, p_.checker.home()), .code = "T30"});
      }
      bind(*parameter, let.value);
      p_.input_only.insert(*parameter);
      p_.checker.variables().add(let.name, c_.ir.read(*parameter));
    } else if (std::optional<checked::Step> bound = p_.let(let, span, "T30")) {
      // A later parameter may be bound to it.
      bound->is_input_only ? instance_.bindings.push_back(*bound->as<ir::Bind>())
                           : instance_.steps.push_back(std::move(*bound));
    }
  }

  void report_unbound() {
    std::vector<std::string> missing;
    for (const ir::LocalId parameter : p_.parameters) {
      if (!given_.contains(parameter))
        missing.push_back(fmt::format("`{}`", c_.ir[parameter].name));
    }
    if (missing.empty()) return;
    c_.diags.error("T18", instance_.header.span, "this `test` gives no value to {}", join(missing));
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
    const auto is_bound = [&](ir::LocalId local) {
      return std::ranges::find(instance_.bindings, local, &ir::Bind::local) !=
             instance_.bindings.end();
    };
    if (!p_.is_input_only(value) || !std::ranges::all_of(ir::free_locals(c_.ir, value), is_bound)) {
      c_.diags.error("T53", syntax->span, "a `test` instance binds its parameters to constants");
    }
    instance_.bindings.push_back({.local = parameter, .value = value});
  }

  void warn_of_stars() {
    for (const auto& pin : property_.start.pins) {
      const auto* const own = checked::find_setting(instance_.start.pins, pin.key);
      if (pin.value || (own != nullptr && own->value)) continue;
      c_.diags
          .warning("W8", instance_.header.span,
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
    for (const checked::Step& step : property_.steps) {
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
      c_.diags.warning("W20", instance_.header.span,
                       "`{}` {} for these values, and a `test` instance drops it",
                       c_.sources.excerpt(step.span), panics ? "panics" : "is false");
      return;
    }
  }

  TestContext& p_;
  Context& c_;
  const checked::Property& property_;
  checked::Instance& instance_;
  std::size_t errors_before_;
  Set<ir::LocalId> given_;
  bool has_unknown_input_ = false;
};

void read_attributes(Context& c, const Attributes& attributes, ir::Test& header) {
  header.skips_from = attributes.find("skip_from") != nullptr;
  // As in the project file, a seed of zero is none.
  const ast::Attribute* const seed = attributes.find("seed");
  if (seed != nullptr && seed->number != Word{}) header.seed = seed->number.value_or(0).low();
  header.runs = attributes.count(c, "runs");
}

bool has_same_parameters(TestContext& p, const ast::Property& syntax) {
  const std::vector<ir::LocalId> own = declare_parameters(p.c, syntax.parameters, p.checker.home());
  return std::ranges::equal(own, p.parameters, [&](ir::LocalId a, ir::LocalId b) {
    return p.c.ir[a].name == p.c.ir[b].name && p.c.ir[a].type == p.c.ir[b].type;
  });
}

}  // namespace

checked::Instance check_instance(TestContext& p, const checked::Property& property,
                                 const ast::Instance& syntax, std::size_t number) {
  const Attributes attributes(p.c, syntax.attributes, {"tag", "runs", "seed", "skip_from"});
  const std::string& title = property.header.title;
  checked::Instance instance =
      new_instance(property,
                   syntax.title ? fmt::format("{} - {}", title, syntax.title->text)
                                : fmt::format("{} #{}", title, number),
                   syntax.span, attributes.text("tag"));
  instance.header.is_fuzz = syntax.is_fuzz;
  InstanceChecker checker(p, property, instance);
  read_attributes(p.c, attributes, instance.header);
  checker.check_own_start(syntax.start);
  checker.check_inputs(syntax.inputs);
  checker.finish();
  return instance;
}

checked::Instance check_linked(TestContext& target, const checked::Property& property,
                               const Link& link) {
  Context& c = target.c;
  const ast::Property& syntax = *link.syntax;
  checked::Instance instance =
      new_instance(property, fmt::format("{} - {}", property.header.title, syntax.title.text),
                   syntax.span, link.tag);
  instance.header.skips_from = syntax.skips_from;
  TestContext p(c, target.subject, syntax.is_test);
  p.parameters = target.parameters;
  p.calls_init = target.calls_init;
  p.checker.test.subject = c.ir.read(property.subject);
  p.checker.test.awaits_subject = checked::constructs_subject(property);
  InstanceChecker checker(p, property, instance);
  for (const ast::Instance& nested : syntax.instances) {
    c.diags.error("T37", nested.span, "a linked `property` is itself an instance, and holds none");
  }
  if (syntax.is_test) {
    checker.check_opening(syntax.steps);
    checker.check_own_start(syntax.start);
  } else if (has_same_parameters(p, syntax)) {
    p.checker.declare(syntax.parameters, p.parameters);
    p.input_only.insert(p.parameters.begin(), p.parameters.end());
    checker.check_own_start(syntax.start);
    instance.header.is_fuzz = checked::has_inputs(c.ir, property, instance.start);
    checker.check_constraints(syntax.steps);
    if (syntax.steps.empty() && syntax.start.pins.empty() && syntax.start.context.empty()) {
      c.diags.warning("W12", syntax.span,
                      "this linked property adds no range, assumption or start");
    }
  } else {
    c.diags.error("T28", syntax.span, "a linked property repeats the parameters of its target")
        .help(fmt::format("that is at {}", c.sources.place(property.header.span)));
    return instance;
  }
  checker.finish();
  return instance;
}

}  // namespace cambrian::check
