#include "lean/names.h"

#include <fmt/format.h>

#include <cctype>

#include "support/text.h"

namespace cambrian::lean {
namespace {

/// The word-like tokens of Lean 4.33, with all of `Lean` imported.
constexpr std::string_view kKeywords = R"(
  Prop Sort StateRefT Type abbrev add_decl_doc assert_not_exists assert_not_imported at attribute
  axiom bif binder_predicate break builtin_cbv_simproc builtin_cbv_simproc_decl builtin_dsimproc
  builtin_dsimproc_decl builtin_grind_propagator builtin_initialize builtin_simproc
  builtin_simproc_decl by by_elab calc catch cbv_eval cbv_simproc cbv_simproc_decl class
  coinductive coinductive_fixpoint continue dbg_trace declare_bitwise_int_theorems
  declare_bitwise_uint_theorems declare_command_config_elab declare_command_config_elab_legacy
  declare_config_elab declare_config_elab_legacy declare_core_config_elab declare_eval_bin
  declare_eval_bin_bitwise declare_eval_bin_bool_pred declare_int_theorems
  declare_simp_like_tactic declare_sint_simprocs declare_syntax_cat declare_term_config_elab
  declare_uint_simprocs declare_uint_theorems decreasing_by def def_eval_config_item
  deprecated_module deprecated_syntax deriving do docs_to_verso dsimproc dsimproc_decl elab
  elab_rules elab_stx_quot else end eval_prec eval_prio example exists export extends finally for
  forall from fun generalizing grind_annotated grind_pattern grind_propagator have haveI hiding
  idbg if import in include include_str inductive inductive_fixpoint inferInstanceAs infix infixl
  infixr init_grind_norm init_quot initialize instance leading_parser let letI let_delayed
  let_expr let_fun let_tmp local logNamedError logNamedErrorAt logNamedWarning logNamedWarningAt
  macro macro_rules match match_expr matches max_prec meta mod_cast mut mutual namespace nat_lit
  no_index nofun nomatch noncomputable nonrec norm_cast_add_elim notation omit opaque open partial
  partial_fixpoint postfix prefix private protected public recommended_spelling
  register_builtin_option register_error_explanation register_grind_attr register_label_attr
  register_linter_set register_option register_parser_alias register_simp_attr register_sym_dsimp
  register_sym_simp register_sym_simp_attr register_tactic_tag renaming repeat reprove return
  run_cmd run_elab run_meta scoped seal section set_library_suggestions set_option show
  show_panel_widgets show_term show_term_elab simproc simproc_decl sorry structure suffices syntax
  tactic_alt tactic_extension tactic_name tactic_tag termination_by test_extern then theorem
  throwError throwErrorAt throwNamedError throwNamedErrorAt trailing_parser try unif_hint universe
  unless unlock_limits unsafe unseal until using variable where while with with_annotate_term
  with_weak_namespace without_expected_type
)";

/// What generated code uses from Lean and from the prelude, and what it declares itself.
constexpr std::string_view kPrelude = R"(
  Abi Address Bool Bytes Bytes32 Bytes4 Calls Cambrian Case Cases Claims Ctx DecidableEq Done Entry
  Frame Holds I I128 I16 I32 I64 I8 Inhabited Instances Invariant Invariants List Log M Map Model Move
  Nat Option Passes Pattern Properties Range Rejected Revert Scripts Slot Tests True U U128 U16 U256 U32 U64
  U8 Unit Vec Word World assume blockHash calls datum decide deepestCall default ecrecover enter expect
  false keccak nest none observe origin pure rec report require revert ripemd160 sha256 some tester true
  succeeded unwrap word
)";

/// What Lean or the model declares in the namespace of a structure or an enum.
constexpr std::string_view kGenerated =
    "mk rec recOn casesOn brecOn below noConfusion noConfusionType ctorIdx toCtorIdx ctorElim "
    "ctorElimType ofNat ofNat_ctorIdx _sizeOf_inst _sizeOf_1 abi address create slot";

bool is_keyword(const std::string& name) {
  static const NameScope kWords = [] {
    NameScope words;
    words.reserve_words(kKeywords);
    return words;
  }();
  return kWords.is_taken(name);
}

/// The name as an identifier, in guillemets if it is a keyword.
std::string identifier(const std::string& name) {
  return is_keyword(name) ? fmt::format("«{}»", name) : name;
}

/// The last part of a theorem's name.
std::string theorem_name(std::string_view title) {
  std::string name;
  bool after_gap = false;
  for (const char c : title) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0) {
      after_gap = !name.empty();
      continue;
    }
    if (std::exchange(after_gap, false)) name += '_';
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  if (name.empty()) return "_unnamed";
  return std::isdigit(static_cast<unsigned char>(name[0])) != 0 || is_keyword(name) ? "_" + name
                                                                                    : name;
}

std::string_view group_of(const ir::Theorem& theorem) {
  if (theorem.is_invariant()) return "Invariants";
  return theorem.is_property ? "Properties" : "Tests";
}

}  // namespace

std::string claim(NameScope& scope, const std::string& wish) {
  if (wish.empty() || wish == "_") return claim(scope, "x");
  return identifier(
      scope.claim(scope.is_taken(wish) && !scope.is_taken(wish + "'") ? wish + "'" : wish));
}

Names::Names(const ir::Module& ir) : inside_(&globals_) {
  globals_.reserve_words(kPrelude);
  inside_.reserve_words(kGenerated);
  NameScope top_level(&inside_);
  std::vector<NameScope> scopes(ir.entities.size(), NameScope(&inside_));

  const auto name_all = [&](const auto& declarations, auto& names, bool are_owned) {
    for (const auto id : declarations.ids()) {
      const std::optional<ir::EntityId> owner = ir[id].owner;
      if (owner.has_value() != are_owned) continue;
      names[id] = owner ? entities_.at(*owner) + "." + claim(scopes[index_of(*owner)], ir[id].name)
                        : claim(top_level, ir[id].name);
      if (!owner) globals_.reserve(replace_all(replace_all(names[id], "«", ""), "»", ""));
    }
  };
  // Top-level names come first, so that no name in an entity hides one.
  name_all(ir.entities, entities_, false);
  for (const bool are_owned : {false, true}) {
    if (are_owned) name_all(ir.members, members_, true);
    name_all(ir.data, data_, are_owned);
    name_all(ir.constants, constants_, are_owned);
    name_all(ir.routes, routes_, are_owned);
    name_all(ir.functions, functions_, are_owned);
  }
  for (auto& [id, name] : members_) name.erase(0, name.find('.') + 1);
  name_parts(ir);
  name_fields(ir);
  name_theorems(ir);
}

void Names::name_parts(const ir::Module& ir) {
  for (const ir::DataId id : ir.data.ids()) {
    NameScope scope(&inside_);
    const ir::Type& type = ir[ir[id].type];
    const auto claim_part = [&](const auto& part) { return claim(scope, part.name); };
    variants_[id] = map_each(type.variants, claim_part);
    fields_[id] = map_each(type.fields, claim_part);
  }
  NameScope signals;
  for (const ir::SignalId id : ir.signals.ids()) {
    signals_[id] = ir[id].twin == id ? signals.claim(ir[id].name) : signals_.at(ir[id].twin);
  }
}

void Names::name_fields(const ir::Module& ir) {
  NameScope instances(&inside_);
  NameScope calls(&inside_);
  calls.reserve_words("transfer level bottom");
  for (const ir::EntityId id : ir.entities.ids()) {
    holders_[id] = claim(instances, uncapitalized(ir[id].name));
    creators_[id] = claim(calls, "create" + capitalized(ir[id].name));
  }
  for (const ir::RouteId id : ir.routes.ids()) {
    const std::string& entity = ir[ir[id].owner.value()].name;
    handlers_[id] = claim(calls, uncapitalized(entity) + "_" + ir[id].name);
  }
}

void Names::name_theorems(const ir::Module& ir) {
  Map<std::string, NameScope> scopes;
  for (const ir::Theorem& theorem : ir.theorems) {
    const std::string_view group = group_of(theorem);
    const std::string folder =
        fmt::format("{}.Spec.{}", identifier(ir[theorem.subject].name), group);
    const std::string name = scopes[folder].claim(theorem_name(theorem.title));
    // A definition is visible to its neighbours, so it must hide nothing that they use.
    const std::string own = globals_.is_taken(name) ? name + "''" : name;
    const std::string& entity = entities_.at(theorem.subject);
    theorems_.push_back({.theorem = fmt::format("{}.{}", folder, name),
                         .definition = fmt::format("{}.Cases.{}.{}", entity, group, own),
                         .claim = fmt::format("{}.Claims.{}.{}", entity, group, own)});
  }
}

}  // namespace cambrian::lean
