#include "lean/names.h"

#include <fmt/format.h>

#include <cctype>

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

/// What generated code uses from Lean and from the prelude.
constexpr std::string_view kPrelude = R"(
  Address Bool Cambrian Case Chain Ctx DecidableEq Done Holds I I128 I16 I32 I64 I8 Inhabited Int
  List Log M Map Model Nat Passes Revert Throws True False U U128 U16 U256 U32 U64 U8 Unit Word World
  assume decide default enter evaluate expect factory false flat nonpayable observe origin pure
  report require revert tester true watch word
)";

/// What Lean declares in the namespace of every structure and enum.
constexpr std::string_view kGenerated =
    "mk rec recOn casesOn brecOn below noConfusion noConfusionType ctorIdx toCtorIdx ctorElim "
    "ctorElimType ofNat ofNat_ctorIdx _sizeOf_inst _sizeOf_1";

bool is_keyword(const std::string& name) {
  static const NameScope kWords = [] {
    NameScope words;
    words.reserve_words(kKeywords);
    return words;
  }();
  return kWords.is_taken(name);
}

}  // namespace

std::string identifier(const std::string& name) {
  return is_keyword(name) ? fmt::format("«{}»", name) : name;
}

std::string claim(NameScope& scope, const std::string& wish) {
  return identifier(
      scope.claim(scope.is_taken(wish) && !scope.is_taken(wish + "'") ? wish + "'" : wish));
}

Names::Names(const ir::Module& ir) : ir_(ir) {
  globals_.reserve_words(kPrelude);
  NameScope generated;
  generated.reserve_words(kGenerated);
  NameScope in_any_entity(&globals_);
  in_any_entity.reserve_words(kGenerated);
  in_any_entity.reserve_words("Cases address create");

  // Top-level names come first, so that no name in an entity hides one.
  Map<std::string, std::string> top_level;
  const auto claim_top_level = [&](const auto& declarations) {
    for (const auto id : declarations.ids()) {
      if (!ir[id].owner) top_level[ir[id].name] = claim(globals_, ir[id].name);
    }
  };
  claim_top_level(ir.entities);
  claim_top_level(ir.enums);
  claim_top_level(ir.functions);

  std::vector<NameScope> scopes(ir.entities.size(), NameScope(&in_any_entity));
  const auto name_all = [&](const auto& declarations, auto& names, bool is_qualified) {
    for (const auto id : declarations.ids()) {
      const std::optional<ir::EntityId> owner = ir[id].owner;
      if (!owner) {
        names.add(top_level.at(ir[id].name));
        continue;
      }
      const std::string own = claim(scopes[index_of(*owner)], ir[id].name);
      names.add(is_qualified ? fmt::format("{}.{}", entities_[*owner], own) : own);
    }
  };
  name_all(ir.entities, entities_, true);
  name_all(ir.members, members_, false);
  name_all(ir.routes, routes_, true);
  name_all(ir.enums, enums_, true);
  name_all(ir.constants, constants_, true);
  name_all(ir.functions, functions_, true);
  for (const ir::EnumId id : ir.enums.ids()) {
    NameScope scope(&generated);
    variants_.add(map_each(ir[id].variants,
                           [&](const std::string& variant) { return claim(scope, variant); }));
  }
}

std::string Names::type(ir::TypeId id, std::string_view prefix) const {
  const ir::Type& info = ir_[id];
  switch (info.kind) {
    case ir::TypeKind::boolean: return "Bool";
    case ir::TypeKind::enumeration: return fmt::format("{}{}", prefix, enums_[info.enumeration]);
    case ir::TypeKind::map: {
      const std::string value = type(info.value, prefix);
      return fmt::format("Map {} {}", type(info.key, prefix),
                         ir_.is_map(info.value) ? fmt::format("({})", value) : value);
    }
    default: break;
  }
  if (info.number.bits == ir::kAddressBits) return "Address";
  return fmt::format("{}{}", info.number.is_signed ? 'I' : 'U', info.number.bits);
}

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

}  // namespace cambrian::lean
