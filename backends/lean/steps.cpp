#include "lean/steps.h"

#include "ir/verdict.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "lean/data.h"
#include "lean/dispatch.h"
#include "lean/entities.h"

namespace cambrian::lean {
namespace {

using ir::ExprId;
using OnRevert = ir::Call::OnRevert;

bool may_fail(const ir::Module& ir, const ir::Step& step) {
  return step.as<ir::Call>() != nullptr || step.as<ir::Expect>() != nullptr ||
         step.as<ir::ExpectRevert>() != nullptr || step.as<ir::ExpectLogs>() != nullptr ||
         step.as<ir::ExpectEffects>() != nullptr ||
         std::ranges::any_of(ir::operands_of(step),
                             [&](ExprId id) { return ir[id].facts.may_fail(); });
}

}  // namespace

StepWriter::StepWriter(Writer& out, Model& model, Terms& terms, const ir::Case& test,
                       Tracing tracing)
    : out_(out),
      model_(model),
      ir_(model.ir),
      terms_(terms),
      test_(test),
      is_traced_(tracing == Tracing::on),
      world_(terms.claim("w")),
      done_(terms.claim("done")),
      read_(ir::free_locals(ir_, ir::roots_of(test))) {
  terms_.enter({.context = world_});
}

TermList StepWriter::progress() const {
  TermList parts = terms_.names_of(test_.counters);
  parts.insert(parts.begin(), atom(world_));
  return parts;
}

void StepWriter::write(const ir::Steps& steps) {
  const std::vector<const ir::Step*> all = ir::all_steps(test_);
  for (const ir::Step& step : steps) {
    if (is_traced_ && may_fail(ir_, step)) {
      out_.line("enter {} do", std::ranges::find(all, &step) - all.begin());
    }
    observed_ = is_traced_ ? ir::observed_operands(ir_, step) : ir::Exprs{};
    for (const ExprId id : observed_) terms_.hold(out_, id);
    std::visit([&](const auto& node) { this->write(node); }, step.node);
    terms_.forget();
  }
}

/// Without the type, Lean would put off an update, and take later numerals for `Nat`.
void StepWriter::become(const Term& world) {
  out_.line("let {} : World Instances := {}", world_, world.text);
}

void StepWriter::expect(const Term& claim, const ir::Exprs& operands, std::string_view revert) {
  if (is_traced_) {
    out_.line("observe (decide {}) {}{}{}", claim.argument(), terms_.data(operands).text,
              revert.empty() ? "" : " ", revert);
  } else {
    out_.line("expect {}", claim.argument());
  }
}

void StepWriter::write(const ir::Draw& n) {
  const std::string input = terms_.names_of({n.local})[0].text;
  if (n.range) {
    const TermList ends = terms_.values({n.range->low, n.range->high});
    out_.line("assume ({0} ≤ {1} ∧ {1} ≤ {2})", ends[0].argument(), input, ends[1].argument());
  }
  if (n.among) {
    need_equality(model_, ir_[n.local].type);
    out_.line("assume ({} ∈ {})", input, terms_.typed(*n.among).argument());
  }
}

void StepWriter::write(const ir::Bind& n) { out_.lines(terms_.binding(n.local, n.value)); }

void StepWriter::write(const ir::Assume& n) {
  out_.line("assume {}", terms_.prop(n.condition).argument());
}

void StepWriter::write(const ir::Skip& n) {
  out_.line("if {} then return {}", terms_.prop(n.condition).text, tuple_of(progress()).text);
}

void StepWriter::write(const ir::Assign& n) {
  out_.line("let {} := {}", terms_.names_of({n.local})[0].text, terms_.typed(n.value).text);
}

void StepWriter::write(const ir::SetBlock& n) {
  become(atom(fmt::format("{{ {} with chain.{} := U.widen 256 {} }}", world_, ir::spelling(n.field),
                          terms_.typed(n.value).argument())));
}

void StepWriter::write(const ir::SetBalance& n) {
  become(applied(world_ + ".setBalance", terms_.values({n.destination, n.value})));
}

void StepWriter::write(const ir::Pin& n) {
  const std::string instance = terms_.value(n.destination).argument();
  become(compound(fmt::format("{0}.write {1} {2} {{ {0}.read {1} {2} with {3} := {4} }}",
                              slot(model_, ir_[n.member].owner.value()), world_, instance,
                              model_.names[n.member], terms_.value(n.value).text)));
}

Term StepWriter::transaction(const ir::Call& n, bool catches) {
  const TermList arguments = terms_.values(n.arguments);
  TermList operands = n.route ? TermList{terms_.value(n.destination),
                                         test_entry(model_, *n.route, n.destination, arguments)}
                              : TermList{address_of(model_, n.entity, arguments),
                                         test_deployment(model_, n.entity, arguments)};
  if (n.route && ir_.known_word(n.sender) != ir::kTester) {
    operands.push_back(atom(fmt::format("(sender := {})", terms_.value(n.sender).text)));
  }
  if (!ir_[n.value].is_zero()) {
    operands.push_back(atom(fmt::format("(value := {})", terms_.value(n.value).text)));
  }
  return applied(world_ + (catches ? ".attempt" : ".call"), operands);
}

void StepWriter::write(const ir::Call& n) {
  const bool is_kept = n.on_revert == OnRevert::go_on || n.keeps_logs || n.keeps_effects;
  const std::string done = is_kept ? terms_.claim("outcome") : done_;
  if (n.on_revert == OnRevert::go_on) tried_ = done;
  if (n.keeps_logs) logged_ = done;
  if (n.keeps_effects) effected_ = done;
  out_.line("let {} ← {}", done, transaction(n, is_traced_ || n.on_revert != OnRevert::fail).text);
  out_.line("let {} := {}.state", world_, done);
  switch (n.on_revert) {
    case OnRevert::fail:
      if (is_traced_) out_.line("succeeded {}.revert", done);
      break;
    case OnRevert::go_on:
      if (n.reverted) out_.line("let {} := {}.revert.isSome", terms_.declare(*n.reverted), done);
      break;
    case OnRevert::reject: out_.line("assume ({}.revert = none)", done); break;
    case OnRevert::end_move:
      if (!test_.counters.empty()) {
        out_.line("if {}.revert.isSome then return {}", done, tuple_of(progress()).text);
      }
      break;
  }
  if (n.result && read_.contains(*n.result)) {
    out_.line("let {} := {}.result", terms_.declare(*n.result), done);
  }
}

void StepWriter::write(const ir::Expect& n) { expect(terms_.prop(n.condition), observed_); }

void StepWriter::write(const ir::ExpectRevert& n) {
  using Kind = ir::Failure::Kind;
  const ir::Failure& failure = n.failure;
  std::string fits;
  if (failure.kind == Kind::any) {
    fits = ".isSome";
  } else if (failure.kind == Kind::panic && failure.arguments.empty()) {
    fits = ".any Revert.isPanic";
  } else if (failure.kind == Kind::error &&
             failure.arguments.size() != ir_[failure.error].fields.size()) {
    fits = fmt::format(".any (Revert.isError \"{}\")", model_.names[failure.error]);
  } else {
    fits = " = some " + terms_.revert(failure).argument();
  }
  const std::string actual = tried_ + ".revert";
  expect(compound(actual + fits + (fits.starts_with('.') ? " = true" : "")), observed_, actual);
}

void StepWriter::write(const ir::ExpectLogs& n) {
  const TermList logs = map_each(n.logs, [&](const ir::Emit& log) { return terms_.log(log); });
  expect(applied("List.Sublist", {list_of(logs), atom(logged_ + ".logs")}));
}

void StepWriter::write(const ir::ExpectEffects& n) {
  const auto optional = [&](std::optional<ExprId> id) {
    return id ? applied("some", {terms_.value(*id)}) : atom("none");
  };
  const TermList patterns = map_each(n.patterns, [&](const ir::EffectPattern& one) {
    if (!one.destination) return atom(".any");
    return applied(".call",
                   {terms_.value(*one.destination), optional(one.data), optional(one.value)});
  });
  expect(compound(
      fmt::format("Pattern.cover {} {}.effects = true", list_of(patterns).text, effected_)));
}

}  // namespace cambrian::lean
