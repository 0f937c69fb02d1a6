#include "check/property_parts.h"

namespace cambrian::check {
namespace {

/// Set-ups that each use the next twice would otherwise grow without bound.
constexpr std::size_t kMostSteps = 100'000;

class SetupExpander {
 public:
  SetupExpander(Context& c, ir::EntityId subject) : c_(c), entity_(c.ir[subject].name) {}

  void add(const std::vector<ast::Step>& steps) {
    for (const ast::Step& step : steps) {
      if (++visited_ > kMostSteps) {
        c_.diags.error("V73", step.span, "with its set-ups, a body has at most {} steps",
                       kMostSteps);
        throw Abandoned{};
      }
      const auto* const use = std::get_if<ast::UseStep>(&step.node);
      use == nullptr ? expanded.push_back(&step) : add(use->title);
    }
  }

  std::vector<const ast::Step*> expanded;

 private:
  void add(ast::Name title) {
    if (c_.setups_titled.empty()) {
      for (const ast::Setup& setup : c_.syntax.setups)
        c_.setups_titled[setup.title.text].push_back(&setup);
    }
    const ast::Setup* found = nullptr;
    for (const ast::Setup* const setup : c_.setups_titled[title.text]) {
      if (setup->entity.text == entity_) found = setup;
    }
    if (found == nullptr) {
      std::vector<std::string_view> titles;
      for (const ast::Setup& setup : c_.syntax.setups) {
        if (setup.entity.text == entity_) titles.push_back(setup.title.text);
      }
      Diagnostic& error =
          c_.diags.error("T59", title.span, "`{}` has no set-up of this title", entity_);
      error.help(fmt::format("declare it: `setup \"...\" for {} {{ ... }}`", entity_));
      error.suggest(title.text, titles);
    } else if (contains(open_, found)) {
      c_.diags.error("T59", title.span, "this set-up uses itself")
          .help("remove one `use` of the cycle");
    } else {
      const Nested nested(c_);
      nested.demand_room(title.span);
      open_.push_back(found);
      add(found->steps);
      open_.pop_back();
    }
  }

  Context& c_;
  std::string_view entity_;
  std::vector<const ast::Setup*> open_;
  std::size_t visited_ = 0;
};

}  // namespace

std::vector<const ast::Step*> expand_setups(Context& c, const std::vector<ast::Step>& steps,
                                            ir::EntityId subject) {
  SetupExpander expander(c, subject);
  expander.add(steps);
  return std::move(expander.expanded);
}

void check_setups(Context& c) {
  Map<ir::EntityId, Set<std::string_view>> titles;
  for (const ast::Setup& setup : c.syntax.setups) {
    const ir::EntityId* const entity = c.find_own_entity(setup.entity, "T1");
    if (entity == nullptr) continue;
    if (!titles[*entity].insert(setup.title.text).second) {
      c.diags
          .error("T59", setup.title.span, "`{}` already has a set-up of this title",
                 setup.entity.text)
          .help("give it another one");
    }
    expand_setups(c, setup.steps, *entity);
  }
}

}  // namespace cambrian::check
