#include <cstdlib>
#include <limits>

#include "project/project.h"
#include "project/yaml_reader.h"
#include "support/files.h"
#include "support/text.h"

namespace cambrian::project {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kLargestFile = std::size_t{256} << 10U;

using Reader = std::function<void(const YamlValue&)>;

template <class Field>
Reader text(Field& field) {
  return [&field](const YamlValue& value) {
    if (const auto read = value.text()) field = *read;
  };
}

template <class Field>
Reader flag(Field& field) {
  return [&field](const YamlValue& value) {
    if (const auto read = value.flag()) field = bool{*read};
  };
}

template <class Number = std::uint32_t, class Field>
Reader number(Field& field, Number least = 0) {
  return [&field, least](const YamlValue& value) {
    if (const auto read = value.number(least, std::numeric_limits<Number>::max())) {
      field = static_cast<Number>(*read);
    }
  };
}

Reader section(std::vector<YamlValue::Key> keys) {
  return [keys = std::move(keys)](const YamlValue& value) { value.read_keys(keys); };
}

Reader each_text(std::function<void(const std::string&, const YamlValue&)> add) {
  return [add = std::move(add)](const YamlValue& list) {
    list.for_each_item([&](const YamlValue& item) {
      if (const auto read = item.text()) add(*read, item);
    });
  };
}

void ignored(const YamlValue& value) { value.ignore(); }

/// Expands each `${NAME}` that the environment sets.
std::string expand(std::string_view path) {
  const auto open = path.find("${");
  const auto close = path.find('}', open);
  if (close == std::string_view::npos) return std::string{path};
  const char* const value =
      std::getenv(std::string{path.substr(open + 2, close - open - 2)}.c_str());
  const std::string head = value == nullptr ? std::string{path.substr(0, close + 1)}
                                            : fmt::format("{}{}", path.substr(0, open), value);
  return head + expand(path.substr(close + 1));
}

Reader fuzz_keys(FuzzSettings& fuzz) {
  return section({{"runs", number(fuzz.runs, 1U)},
                  {"seed", number<std::uint64_t>(fuzz.seed)},
                  {"shrink", flag(fuzz.shrink)},
                  {"max_shrink_steps", number(fuzz.max_shrink_steps)},
                  {"max_size", number(fuzz.max_size)},
                  {"max_local_rejects", number(fuzz.max_local_rejects)}});
}

Reader invariant_keys(InvariantSettings& invariant) {
  return section({{"runs", number(invariant.runs, 1U)},
                  {"depth", number(invariant.depth, 1U)},
                  {"fail_on_revert", flag(invariant.fail_on_revert)},
                  {"seed", number<std::uint64_t>(invariant.seed)},
                  {"max_local_rejects", number(invariant.max_local_rejects)}});
}

void read_profile(std::vector<FoundryProfile>& profiles, const std::string& name,
                  const YamlValue& value) {
  const auto known = std::ranges::find(profiles, name, &FoundryProfile::name);
  FoundryProfile& profile =
      known == profiles.end() ? profiles.emplace_back(FoundryProfile{.name = name}) : *known;
  value.read_keys({{"fuzz_runs", number(profile.fuzz_runs, 1U)},
                   {"invariant_runs", number(profile.invariant_runs, 1U)},
                   {"invariant_depth", number(profile.invariant_depth, 1U)},
                   {"fail_on_revert", flag(profile.fail_on_revert)}});
}

Reader foundry_keys(FoundrySettings& foundry) {
  const auto add_remapping = [&foundry](const std::string& remapping, const YamlValue& item) {
    if (remapping.find('=') == std::string::npos) item.wrong("of the form `prefix=path`");
    foundry.remappings.push_back(remapping);
  };
  const auto read_profiles = [&foundry](const YamlValue& profiles) {
    profiles.for_each_entry([&](const std::string& name, const YamlValue& value) {
      read_profile(foundry.profiles, name, value);
    });
  };
  return section({{"solc_version", text(foundry.solc_version)},
                  {"evm_version", text(foundry.evm_version)},
                  {"optimizer", flag(foundry.optimizer)},
                  {"optimizer_runs", number(foundry.optimizer_runs)},
                  {"via_ir", flag(foundry.via_ir)},
                  {"remappings", each_text(add_remapping)},
                  {"fuzz_runs", number(foundry.fuzz_runs, 1U)},
                  {"profiles", read_profiles}});
}

Reader lean_keys(LeanSettings& lean, Diagnostics& diagnostics) {
  const auto read_numerics = [&diagnostics](const YamlValue& value) {
    const std::optional<std::string> model = value.text();
    if (!model) return;
    if (contains(std::array{"nat", "overflow-wrap", "overflow-panic"}, *model)) {
      value.ignore();
    } else {
      diagnostics
          .error("F2", value.span(), "`{}` is not a value of `lean.numerics`", printable(*model))
          .help("remove the key: Lean always models the EVM's checked arithmetic");
    }
  };
  return section({{"lean_toolchain", text(lean.toolchain)},
                  {"proof_helpers", flag(lean.proof_helpers)},
                  {"numerics", read_numerics},
                  {"intrinsics", ignored},
                  {"plausible", ignored},
                  {"plausible_pipeline_path", ignored},
                  {"emission_profile", ignored}});
}

void read_document(const YamlValue& root, Project& project, Diagnostics& diagnostics) {
  Settings& settings = project.settings;
  const auto in_project = [&](const std::string& path) {
    return (project.root() / path).lexically_normal();
  };
  const auto read_target = [&](const YamlValue& value) {
    const std::optional<std::string> target = value.text();
    if (target && target != "evm" && target != "lean") value.wrong("`evm` or `lean`");
    project.target = target == "lean" ? Target::lean : Target::evm;
  };
  const auto add_source = [&](const std::string& path, const YamlValue& item) {
    project.sources.push_back({.path = in_project(path).string(), .span = item.span()});
  };
  const auto add_import = [&](const std::string& path, const YamlValue& item) {
    project.imports.push_back({.path = expand(path), .span = item.span()});
  };
  const auto add_library_path = [&](const std::string& path, const YamlValue& /*item*/) {
    project.library_paths.push_back(in_project(expand(path)));
  };
  const auto read_determinism = [&](const YamlValue& value) {
    if (!value.flag().value_or(true)) project.arbitrary_addresses = value.span();
  };
  const auto add_allowance = [&](const std::string& code, const YamlValue& item) {
    if (!contains(kDiagnosticCodes, code)) item.wrong("the code of a warning, such as `W2`");
    project.allowances.push_back({.code = code});
  };
  root.read_keys(
      {{"name", text(settings.name)},
       {"target", read_target},
       {"output_dir", text(project.output_dir)},
       {"sources", each_text(add_source)},
       {"imports", each_text(add_import)},
       {"library_paths", each_text(add_library_path)},
       {"allow", each_text(add_allowance)},
       {"deterministic_addresses", read_determinism},
       {"evm", section({{"allow_constructor_payable", flag(settings.allow_constructor_payable)}})},
       {"fuzz", fuzz_keys(settings.fuzz)},
       {"invariant", invariant_keys(settings.invariant)},
       {"foundry", foundry_keys(settings.foundry)},
       {"lean", lean_keys(settings.lean, diagnostics)},
       {"revm_tests", ignored},
       {"ackinacki", ignored}});
  project.output_dir = in_project(project.output_dir);
}

}  // namespace

Project read_project(const fs::path& file, Sources& sources, Diagnostics& diagnostics) {
  Project project{.main_file = file, .has_file = true};
  project.settings.name =
      fs::weakly_canonical(fs::absolute(file)).parent_path().filename().string();
  const FileId id = sources.add(
      SourceFile(file.string(), file.filename().string(), read_file(file, kMostSourceMebibytes)));
  if (!check_encoding(sources, id, diagnostics)) return project;
  if (sources[id].text().size() > kLargestFile) {
    diagnostics.error("V73", {.file = id}, "a project file may not be larger than {} KiB",
                      kLargestFile >> 10U);
    return project;
  }
  const YamlValue::Document document{.source = sources[id], .file = id, .diagnostics = diagnostics};
  try {
    read_document(YamlValue(document, load_document(document), "", {.file = id}), project,
                  diagnostics);
  } catch (const YAML::Exception& error) {
    const Span span = span_at(document, error.mark);
    Diagnostic& reported = diagnostics.error("F8", span, "this is not valid YAML: {}", error.msg);
    if (sources[id].line(sources.line(span)).starts_with('\t'))
      reported.help("indent with spaces, not tabs");
  }
  if (project.sources.empty() && !diagnostics.has_errors()) {
    diagnostics.error("F9", {.file = id}, "the project lists no `sources`")
        .help("add `sources: [File.cam]`");
  }
  return project;
}

}  // namespace cambrian::project
