#include "check/invariant_parts.h"
#include "ir/evaluate.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using checked::ContextKey;
using Pin = checked::Setting<ir::MemberId>;

class SetupChecker {
 public:
  explicit SetupChecker(InvariantContext& v)
      : v_(v), p_(v.p), c_(v.p.c), ir_(c_.ir), approximations_(c_) {}

  void run() {
    check_ctx(p_, v_.syntax.context, v_.start);
    check_senders();
    check_deployer();
    // A pin may name any instance.
    for (const Participant& each : v_.participants) p_.input_only.insert(each.instance);
    for (const ast::InitClause& clause : v_.syntax.inits) check_init(clause);
    for (const Participant& each : v_.participants) p_.input_only.erase(each.instance);
    std::vector<checked::Step> deployments =
        map_each(std::span{v_.participants}, [&](const Participant& each) {
          return checked::Step{.node = deployment(each), .span = v_.syntax.span};
        });
    for (std::size_t i = 0; i < deployments.size(); ++i) {
      v_.participants[i].start = drawn(v_.participants[i]);
      add_identity(v_.participants[i], std::get<checked::Deploy>(deployments[i].node));
    }
    const std::optional<checked::Step> balance = apply_context();
    check_addresses(deployments);
    construct(std::move(deployments));
    for (const Participant& each : v_.participants) write_pins(each);
    if (balance) v_.checked.setup.push_back(*balance);
    approximations_.report();
  }

 private:
  ir::Exprs addresses(const std::vector<ast::AddressClause>& clauses) {
    ir::Exprs found;
    for (const ast::AddressClause& clause : clauses) {
      for (const ast::Expr* const written : clause.addresses) {
        const ExprId value = p_.checker.check(written, {.type = ir::kAddress, .code = "T53"});
        if (c_.is_invalid(value)) continue;
        if (const std::optional<ir::Value> known = ir::evaluate(ir_, value).value) {
          found.push_back(ir_.literal(ir::kAddress, known->word, written->span));
        } else {
          c_.diags.error("I6", written->span, "this address is neither a literal nor a constant");
        }
      }
    }
    return found;
  }

  [[nodiscard]] bool is_among(ExprId address, const ir::Exprs& others) const {
    const std::optional<ir::Value> known = ir::evaluate(ir_, address).value;
    return known && std::ranges::any_of(
                        others, [&](ExprId id) { return ir_.known_word(id) == known->word; });
  }

  void check_senders() {
    listed_senders_ = addresses(v_.syntax.senders);
    v_.excluded = addresses(v_.syntax.excluded_senders);
    const auto* const given = checked::find_setting(v_.start.context, ContextKey::sender);
    ir::Exprs pool = listed_senders_;
    if (given != nullptr && !v_.syntax.senders.empty()) {
      c_.diags.warning("W22", given->span, "`senders` takes the place of this");
    } else if (given != nullptr && !given->value) {
      return;
    } else if (pool.empty()) {
      pool = {given == nullptr ? ir_.literal(ir::kAddress, ir::kTester)
                               : given->value.value_or(ExprId{})};
    }
    for (const ExprId sender : pool) {
      if (!is_among(sender, v_.excluded) && !is_among(sender, v_.senders))
        v_.senders.push_back(sender);
    }
    if (!v_.senders.empty()) return;
    c_.diags.error("T55", v_.syntax.excluded_senders[0].span, "every sender is excluded");
  }

  void check_deployer() {
    if (v_.syntax.deployers.empty()) return;
    const Span span = v_.syntax.deployers.back().span;
    const ir::Exprs found = addresses(v_.syntax.deployers);
    if (v_.syntax.names_instances()) {
      c_.diags.error("V59", span, "`deploy` is only for an invariant of one entity");
    } else if (v_.syntax.deployers.size() > 1 || v_.syntax.deployers[0].addresses.size() > 1) {
      c_.diags.error("V58", span, "`deploy` holds exactly one address");
    } else if (!found.empty()) {
      v_.deployer = found[0];
      if (is_among(found[0], listed_senders_)) {
        c_.diags.warning("W14", span,
                         "this address is also a sender, so some moves come from the deployer");
      }
    }
  }

  void check_init(const ast::InitClause& clause) {
    Participant* const owner = v_.find_participant(clause.instance, clause.span);
    if (owner == nullptr) return;
    check_pins(p_, clause.pins,
               {.entity = owner->entity,
                .unknown_member = clause.instance ? Code{"I10"} : Code{"T4"},
                .takes_stars = true,
                .is_input_only = true},
               owner->start);
  }

  [[nodiscard]] std::optional<ExprId> pinned_argument(const Participant& each,
                                                      ir::LocalId parameter) const {
    const auto pin_of = [&](ir::MemberId member) {
      const Pin* const pin = checked::find_setting(each.start.pins, member);
      return pin == nullptr ? std::nullopt : pin->value;
    };
    for (const ir::MemberId member : ir_[each.entity].members) {
      const bool reads = std::ranges::any_of(
          c_.init_transforms(each.entity), [&](const checked::Transform& transform) {
            return transform.member == member &&
                   ir::free_locals(ir_, transform.value).contains(parameter);
          });
      if (reads && ir_[member].type == ir_[parameter].type && pin_of(member)) return pin_of(member);
    }
    for (const ir::MemberId member : ir_[each.entity].identity) {
      const bool fits = ir_[member].name == ir_[parameter].name &&
                        converts_in_slot(c_, ir_[member].type, ir_[parameter].type);
      if (fits && pin_of(member)) return pin_of(member);
    }
    return std::nullopt;
  }

  ExprId init_argument(const Participant& each, ir::LocalId parameter, bool is_alone) {
    const TypeId type = ir_[parameter].type;
    if (const std::optional<ExprId> pin = pinned_argument(each, parameter)) {
      return coerce(c_, *pin, {.type = type, .code = "T53"});
    }
    if (ir_[type].kind != ir::TypeKind::address) return ir_.literal(type, 0);
    for (const Participant& other : v_.participants) {
      if (&other != &each && ir_[type].entity == other.entity) return ir_.read(other.instance);
    }
    const ExprId otherwise = is_alone && !listed_senders_.empty()
                                 ? listed_senders_[0]
                                 : ir_.literal(ir::kAddress, ir::kTester);
    return ir_.convert(v_.deployer.value_or(otherwise), type);
  }

  checked::Deploy deployment(const Participant& each) {
    checked::Deploy deploy{.entity = each.entity, .instance = each.instance};
    if (const std::optional<ir::RouteId> init = ir_[each.entity].init) {
      const std::vector<ir::LocalId>& parameters = ir_[*init].parameters;
      deploy.arguments = map_each(parameters, [&](ir::LocalId id) {
        return init_argument(each, id, parameters.size() == 1);
      });
    }
    if (v_.syntax.names_instances() || !v_.syntax.deployers.empty() || each.start.bare_star)
      return deploy;
    for (const checked::Transform& transform : c_.init_transforms(each.entity)) {
      if (checked::find_setting(each.start.pins, transform.member) != nullptr) continue;
      c_.diags
          .warning("W13", v_.syntax.span,
                   "the init route sets `{}` from arguments that nothing here chooses",
                   ir_[transform.member].name)
          .help("pin it in `init { ... }`, or name an address in `deploy { ... }`");
      break;
    }
    return deploy;
  }

  ExprId draw(ir::Input::Role role, std::string name, ir::Local declared, Span span) {
    const ir::LocalId local = ir_.locals.add(std::move(declared));
    approximations_.note(name, ir_[local].type, span);
    v_.checked.header.inputs.push_back({.role = role, .name = std::move(name), .local = local});
    v_.checked.setup.push_back({.node = ir::Draw{.local = local}, .span = span});
    return ir_.read(local);
  }

  /// The pins of an instance, with an input for each `*`.
  checked::Start drawn(const Participant& each) {
    checked::Start start = checked::merge(ir_, each.entity, each.start, {});
    for (Pin& pin : start.pins) {
      if (pin.value) continue;
      const std::string name =
          each.name.text.empty() ? pin.name : fmt::format("{}.{}", each.name.text, pin.name);
      pin.value = draw(ir::Input::Role::member, name,
                       {.name = replace_all(name, ".", "_"), .type = ir_[pin.key].type}, pin.span);
    }
    return start;
  }

  void add_identity(const Participant& each, checked::Deploy& deploy) const {
    for (const Pin& pin : each.start.pins) {
      if (ir_[pin.key].is_identity) deploy.pins.push_back(pin);
    }
  }

  /// Returns the step that sets the balance, which waits for the instance.
  std::optional<checked::Step> apply_context() {
    std::optional<checked::Step> balance;
    for (const auto& entry : v_.start.context) {
      if (entry.key == ContextKey::sender || entry.key == ContextKey::value) continue;
      if (entry.key == ContextKey::balance && v_.participants.size() > 1) {
        c_.diags.warning("W22", entry.span, "with several instances, `sys::balance` has no effect");
        continue;
      }
      const ExprId value = entry.value ? *entry.value
                                       : draw(ir::Input::Role::context, entry.name,
                                              checked::starred_local(entry.key), entry.span);
      const checked::Step step{.node = checked::SetContext{.key = entry.key, .value = value},
                               .span = entry.span};
      entry.key == ContextKey::balance ? static_cast<void>(balance = step)
                                       : v_.checked.setup.push_back(step);
    }
    return balance;
  }

  [[nodiscard]] bool same_identity(const checked::Deploy& a, const checked::Deploy& b) const {
    return a.entity == b.entity &&
           std::ranges::all_of(ir_[a.entity].identity, [&](ir::MemberId member) {
             const Pin* const ours = checked::find_setting(a.pins, member);
             const Pin* const theirs = checked::find_setting(b.pins, member);
             if (ours != nullptr && theirs != nullptr && ours->value && theirs->value &&
                 !c_.is_invalid(*ours->value) &&
                 ir::same_expression(ir_, *ours->value, *theirs->value))
               return true;
             const auto value_of = [&](const Pin* pin) -> std::optional<ir::Value> {
               if (pin == nullptr || !pin->value) return ir::default_of(ir_, ir_[member].type);
               return c_.is_invalid(*pin->value) ? std::nullopt
                                                 : ir::evaluate(ir_, *pin->value).value;
             };
             return value_of(ours) && value_of(ours) == value_of(theirs);
           });
  }

  void check_addresses(const checked::Steps& deployments) {
    for (std::size_t i = 1; i < deployments.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (!same_identity(*deployments[i].as<checked::Deploy>(),
                           *deployments[j].as<checked::Deploy>()))
          continue;
        c_.diags
            .error("I18", v_.participants[i].name.span,
                   "`{}` and `{}` have one identity, and so one address",
                   v_.participants[j].name.text, v_.participants[i].name.text)
            .help("pin an identity member of each");
      }
    }
  }

  /// The instances that one's pins and init arguments name. Only a pin can name the instance
  /// itself.
  [[nodiscard]] Set<ir::LocalId> needs(const Participant& each,
                                       const checked::Deploy& deploy) const {
    Set<ir::LocalId> needed;
    const auto add = [&](ExprId value, bool comes_later) {
      for (const ir::LocalId local : ir::free_locals(ir_, value)) {
        if (ir_[local].is_instance && (!comes_later || local != each.instance))
          needed.insert(local);
      }
    };
    for (const ExprId argument : deploy.arguments) add(argument, false);
    for (const Pin& pin : each.start.pins)
      add(pin.value.value_or(ExprId{}), !ir_[pin.key].is_identity);
    return needed;
  }

  void construct(checked::Steps deployments) {
    Set<ir::LocalId> built;
    const auto is_ready = [&](const Participant& each) {
      const auto position = static_cast<std::size_t>(&each - v_.participants.data());
      return !built.contains(each.instance) &&
             std::ranges::all_of(needs(each, *deployments[position].as<checked::Deploy>()),
                                 [&](ir::LocalId other) { return built.contains(other); });
    };
    while (built.size() < deployments.size()) {
      const auto next = std::ranges::find_if(v_.participants, is_ready);
      if (next == v_.participants.end()) {
        c_.diags
            .error("I18", v_.syntax.span,
                   "the instances name each other in a cycle, so none can be constructed first")
            .help("write one of the addresses as `E.address(...)`");
        return;
      }
      built.insert(next->instance);
      v_.checked.setup.push_back(
          std::move(deployments[static_cast<std::size_t>(next - v_.participants.begin())]));
    }
  }

  void write_pins(const Participant& each) {
    for (const Pin& pin : each.start.pins) {
      if (ir_[pin.key].is_identity || !pin.value) continue;
      v_.checked.setup.push_back({.node = ir::Pin{.destination = ir_.read(each.instance),
                                                  .member = pin.key,
                                                  .value = *pin.value},
                                  .span = pin.span});
    }
  }

  InvariantContext& v_;
  TestContext& p_;
  Context& c_;
  ir::Module& ir_;
  Approximations approximations_;
  ir::Exprs listed_senders_;
};

}  // namespace

void check_setup(InvariantContext& v) { SetupChecker(v).run(); }

}  // namespace cambrian::check
