#include "project/load.h"

#include "support/files.h"
#include "support/text.h"
#include "syntax/parse.h"

namespace cambrian::project {
namespace fs = std::filesystem;
namespace {

class Loader {
 public:
  Loader(Project& project, Sources& sources, Diagnostics& diagnostics)
      : project_(project), sources_(sources), diagnostics_(diagnostics) {}

  ast::Program run() {
    for (const ListedPath& source : project_.sources) load_source(source);
    const auto first_import = static_cast<FileId>(sources_.size());
    for (const ListedPath& listed : project_.imports) {
      import(listed.path, project_.root(), listed.span.value_or(Span{}));
    }
    // Loading a file adds its own imports to the list.
    for (std::size_t next = 0; next < program_.imports.size();) {
      const ast::Name path = program_.imports[next++];
      import(path.text, fs::path{sources_[path.span.file].path()}.parent_path(), path.span);
    }
    const auto forbid_if_imported = [&](Span span, std::string_view what) {
      if (span.file < first_import) return;
      diagnostics_.error("F4", span, "an imported file cannot hold {}", what)
          .help("list the file under `sources`");
    };
    for (const auto& entity : program_.entities) forbid_if_imported(entity.name.span, "an entity");
    for (const auto& property : program_.properties)
      forbid_if_imported(property.span, "a test or property");
    for (const auto& invariant : program_.invariants)
      forbid_if_imported(invariant.span, "an invariant");
    return std::move(program_);
  }

 private:
  void load_source(const ListedPath& source) {
    try {
      load(source.path);
    } catch (const JobError& error) {
      if (!source.span) throw;
      throw JobError(fmt::format("{}:{}: {}", sources_[source.span->file].path(),
                                 sources_.line(*source.span), error.what()));
    }
  }

  void load(const fs::path& path) {
    std::error_code has_no_name;
    const fs::path canonical = fs::canonical(path, has_no_name);
    if (!has_no_name && !loaded_.insert(canonical.string()).second) return;
    const fs::path name = fs::absolute(path).lexically_normal().lexically_relative(
        (fs::current_path() / project_.root()).lexically_normal());
    const FileId id = sources_.add(
        SourceFile(path.string(), name.generic_string(), read_file(path, kMostSourceMebibytes)));
    project_.loaded.push_back(id);
    syntax::parse(sources_, id, program_, diagnostics_);
    read_allowances(sources_, id, project_.allowances, diagnostics_);
  }

  void import(std::string_view path, const fs::path& folder, Span span) {
    std::vector<fs::path> roots{folder};
    if (!path.starts_with("./") && !path.starts_with("../")) append(roots, project_.library_paths);
    std::vector<std::string> tried;
    for (const fs::path& root : roots) {
      const fs::path candidate = (root / path).lexically_normal();
      if (std::error_code error; fs::is_regular_file(candidate, error)) {
        load(candidate);
        return;
      }
      tried.push_back(printable(candidate.string()));
    }
    diagnostics_.error("F5", span, "cannot find this import; tried {}", join(tried));
  }

  Project& project_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  ast::Program program_;
  Set<std::string> loaded_;
};

}  // namespace

ast::Program load_program(Project& project, Sources& sources, Diagnostics& diagnostics) {
  return Loader(project, sources, diagnostics).run();
}

}  // namespace cambrian::project
