#include "foundry/invariants.h"

#include "foundry/config.h"
#include "foundry/draws.h"
#include "foundry/steps.h"
#include "foundry/support.h"
#include "ir/walk.h"
#include "solidity/spelling.h"

namespace cambrian::foundry {
namespace {

using solidity::call;
using solidity::quote;
using solidity::Signature;

/// Writes the set-up, the moves and the checks as functions. What the set-up binds for the others
/// lives in state variables.
class TraceWriter {
 public:
  TraceWriter(Suite& suite, const Entry& entry)
      : suite_(suite),
        unit_(suite.unit()),
        ir_(unit_.ir()),
        entry_(entry),
        test_(entry.test),
        arrival_(test_.is_fuzz ? Arrival::logged : Arrival::given),
        set_up_(unit_.claim("buildWorld")),
        check_all_(unit_.claim("checkAll")) {
    for (const ir::Action& action : test_.actions)
      moves_.push_back(unit_.claim("action_" + action.name));
    for (std::size_t i = 0; i < test_.checks.size(); ++i)
      checks_.push_back(unit_.claim(fmt::format("check_{}", i)));
    declare_state();
  }

  [[nodiscard]] const std::vector<std::string>& moves() const { return moves_; }
  [[nodiscard]] const std::vector<std::string>& checks() const { return checks_; }
  [[nodiscard]] const std::string& check_all() const { return check_all_; }

  void write_parts() {
    write_set_up();
    Set<std::size_t> scripted;
    for (const ir::ScriptedMove& move : test_.script) scripted.insert(move.action);
    for (std::size_t i = 0; i < moves_.size(); ++i) {
      if (test_.is_fuzz) write_handler(i);
      if (scripted.contains(i)) write_scripted_move(i);
    }
    for (std::size_t i = 0; i < checks_.size(); ++i) {
      const ir::Steps steps{test_.checks[i]};
      write({.name = checks_[i], .attributes = "private"}, [&](Body& body, const Codes& none) {
        write_line(body, {.steps = steps, .inputs = no_inputs_}, none);
      });
    }
    write({.name = check_all_, .attributes = "private"}, [&](Body& body, const Codes& none) {
      for (const std::string& check : checks_) body.statement(call(check, none));
    });
  }

  void write_script(Body& body) {
    body.statement(call(set_up_, {}));
    for (const ir::ScriptedMove& move : test_.script) {
      const std::string& name = moves_[move.action];
      body.expect_reads(move.inputs);
      body.statement(
          call(name, body.packed(name, inputs_of(move.action), body.operands(move.inputs))));
      body.statement(call(check_all_, {}));
    }
  }

 private:
  [[nodiscard]] Line line_of(std::size_t action) const {
    return {.steps = test_.actions[action].steps,
            .inputs = test_.actions[action].inputs,
            .arrival = arrival_,
            .action = action};
  }

  [[nodiscard]] std::vector<ir::LocalId> input_locals(std::size_t action) const {
    return ir::locals_of(test_.actions[action].inputs);
  }
  [[nodiscard]] std::vector<ir::Local> inputs_of(std::size_t action) const {
    return solidity::locals_of(ir_, input_locals(action));
  }

  void declare_state() {
    later_roots_ = ir::roots_of(test_.checks);
    for (std::size_t i = 0; i < moves_.size(); ++i) append(later_roots_, line_of(i).roots());
    const Set<ir::LocalId> read = ir::free_locals(ir_, later_roots_);
    std::vector<ir::LocalId> kept = test_.counters;
    for (const ir::LocalId local : ir::locals_bound(test_.steps)) {
      if (read.contains(local)) kept.push_back(local);
    }
    for (const ir::LocalId local : kept) {
      const ir::TypeId type = ir_[local].type;
      state_[local] = {.text = unit_.claim("kept_" + ir_[local].name)};
      suite_.state().line("{} private {};", ir_[type].is_word() ? unit_.type(type) : "bytes",
                          state_[local].text);
    }
  }

  void write(const Signature& signature, const solidity::BodyWriter& body) {
    suite_.out().gap();
    write_function(suite_.out(), unit_, suite_.instances(), signature, body);
  }

  void write_line(Body& body, const Line& line, const Codes& parameters) {
    const Set<ir::LocalId> read = ir::free_locals(ir_, line.roots());
    for (const auto& [local, variable] : state_) {
      const ir::Local& declared = ir_[local];
      if (ir_[declared.type].is_word()) {
        body.define(local, variable);
      } else if (read.contains(local)) {
        const Code data = body.declare(solidity::bytes_named("encoded"), variable);
        body.define(local, body.declare(unit_.variable(declared.name, declared.type),
                                        decoded(unit_, declared.type, data)));
      }
    }
    write_steps(body, suite_.instances(), line, parameters);
  }

  [[nodiscard]] std::vector<solidity::Variable> start_draws() const {
    return fuzz_parameters(unit_, test_.steps, test_.inputs);
  }

  void write_set_up() {
    const Signature signature{.name = set_up_,
                              .parameters = start_draws(),
                              .attributes = "private",
                              .takes_struct = !test_.inputs.empty(),
                              .struct_prefix = "Start"};
    write(signature, [&](Body& body, const Codes& parameters) {
      if (test_.is_fuzz) body.statement(call("beginTrace", {}));
      suite_.write_opening(body, entry_);
      body.expect_reads(later_roots_);
      for (const ir::LocalId counter : test_.counters) body.define(counter, state_.at(counter));
      write_steps(body, suite_.instances(),
                  {.steps = test_.steps, .inputs = test_.inputs, .arrival = arrival_}, parameters);
      for (const auto& [local, variable] : state_) {
        if (contains(test_.counters, local)) continue;
        const Code& value = body.local(local);
        body.assign(variable, ir_[ir_[local].type].is_word() ? value : call("abi.encode", {value}));
      }
      if (test_.is_fuzz) body.statement(call("endSetUp", {}));
      body.statement(call(check_all_, {}));
    });
  }

  void write_move(Body& body, std::size_t action, const Codes& parameters) {
    const std::string heading = fmt::format("action {}: {}", action, test_.actions[action].name);
    body.statement(call("beginMove", {{.text = quote(heading)}}));
    write_line(body, line_of(action), parameters);
  }

  void write_handler(std::size_t action) {
    const ir::Action& own = test_.actions[action];
    Signature signature{.name = moves_[action],
                        .parameters = fuzz_parameters(unit_, own.steps, own.inputs),
                        .attributes = "public move"};
    if (!test_.inputs.empty()) {
      signature.parameters.push_back({.name = "start",
                                      .type = argument_struct(unit_, "Start", start_draws()).type,
                                      .in_memory = true});
    }
    signature.takes_struct = signature.parameters.size() >= solidity::kMostArguments;
    write(signature, [&](Body& body, const Codes& parameters) {
      const auto split = parameters.begin() + static_cast<std::ptrdiff_t>(own.inputs.size());
      body.out().line("if (!started) {};", body.use(call(set_up_, {split, parameters.end()})));
      write_move(body, action, {parameters.begin(), split});
    });
  }

  void write_scripted_move(std::size_t action) {
    Signature signature =
        internal_signature(unit_, moves_[action], moves_[action], inputs_of(action), "private");
    signature.is_unused =
        solidity::unused_among(ir_, input_locals(action), line_of(action).roots());
    write(signature,
          [&](Body& body, const Codes& parameters) { write_move(body, action, parameters); });
  }

  Suite& suite_;
  solidity::Unit& unit_;
  const ir::Module& ir_;
  const Entry& entry_;
  const ir::Test& test_;
  Arrival arrival_;
  std::string set_up_;
  std::string check_all_;
  std::vector<std::string> moves_;
  std::vector<std::string> checks_;
  std::vector<ir::Input> no_inputs_;
  ir::Exprs later_roots_;
  Map<ir::LocalId, Code> state_;
};

void write_invariant(Suite& suite, const ir::Test& test, const std::string& name,
                     const std::string& check, Audience audience) {
  Writer& out = suite.out();
  suite.write_origin(test);
  const auto configure = [&](std::string_view key, const auto& value) {
    out.line("/// forge-config: default.{} = {}", key, value);
  };
  // A handler deals with the reverts of its route, so one of its own is a fault.
  configure("invariant.fail_on_revert", true);
  if (test.runs) configure("invariant.runs", *test.runs);
  if (test.depth) configure("invariant.depth", *test.depth);
  if (test.seed) configure("fuzz.seed", seed_text(*test.seed));
  // The built-in engine shrinks the trace, and needs the one that the reason speaks of.
  if (audience == Audience::cambrian) configure("invariant.shrink_run_limit", 0);
  const auto function = out.block("function {}() public reported", name);
  out.line("if (resume()) {}();", check);
}

void write_actions(Suite& suite, const std::vector<std::string>& moves) {
  suite.out().gap();
  write_function(suite.out(), suite.unit(), suite.instances(),
                 {.name = "actions",
                  .attributes = "internal pure override",
                  .results = {{.type = "bytes4[]", .in_memory = true}}},
                 [&](Body& body, const Codes& /*none*/) {
                   const Code list =
                       body.declare({.name = "selectors", .type = "bytes4[]", .in_memory = true},
                                    Code{.text = fmt::format("new bytes4[]({})", moves.size())});
                   for (std::size_t i = 0; i < moves.size(); ++i)
                     body.out().line("{}[{}] = this.{}.selector;", list.text, i, moves[i]);
                   body.out().line("return {};", list.text);
                 });
}

}  // namespace

void write_script(Suite& suite, const Entry& entry) {
  TraceWriter trace(suite, entry);
  suite.write_origin(entry.test);
  write_function(
      suite.out(), suite.unit(), suite.instances(),
      {.name = entry.name.function, .attributes = "public reported", .struct_prefix = "Script"},
      [&](Body& body, const Codes& /*none*/) { trace.write_script(body); });
  trace.write_parts();
}

OutputFile campaign_file(const solidity::Program& program, const Entry& entry,
                         const std::string& name, Audience audience) {
  const ir::Test& test = entry.test;
  Suite suite(program, fmt::format("test/{}.t.sol", name), name);
  suite.begin(entry);
  TraceWriter trace(suite, entry);
  // Foundry runs a campaign for each function, and our own report needs only one.
  const std::vector<std::string> checks =
      audience == Audience::cambrian ? std::vector{trace.check_all()} : trace.checks();
  for (std::size_t i = 0; i < checks.size(); ++i) {
    entry.name = suite.name_of(suite.unit().claim(
        fmt::format("invariant_{}{}{}", title_part(test),
                    checks.size() > 1 ? fmt::format("_{}", i) : "", tag_part(test))));
    write_invariant(suite, test, entry.name.function, checks[i], audience);
  }
  trace.write_parts();
  write_actions(suite, trace.moves());
  if (audience == Audience::user) return suite.finish(kCampaignPath, "Campaign");
  suite.out().gap();
  {
    const auto function =
        suite.out().block("function tallyName() internal pure override returns (string memory)");
    suite.out().line("return {};", quote("CAMBRIAN_TALLY_" + name));
  }
  return suite.finish(kCampaignPath, "CountedCampaign");
}

}  // namespace cambrian::foundry
