#include <array>

#include "cli/commands.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

namespace fs = std::filesystem;

struct Template {
  std::string_view path;
  bool is_essential = false;
  std::string_view text;
};

constexpr std::array kTemplates{
    Template{
        "project.yaml",
        true,
#include "project.yaml.inc"
    },
    Template{
        "Jar.cam",
        true,
#include "Jar.cam.inc"
    },
    Template{
        "Jar.test.cam",
        true,
#include "Jar.test.cam.inc"
    },
    Template{
        ".gitignore",
        false,
#include "gitignore.inc"
    },
    Template{
        ".github/workflows/cambrian.yml",
        false,
#include "workflow.yml.inc"
    },
};

}  // namespace

void run_init(Report& report) {
  const fs::path folder = report.options.argument.value_or("");
  const auto is_taken = [&](const Template& file) {
    return fs::exists(fs::symlink_status(folder / file.path));
  };
  const auto shown = [&](const Template& file) { return printable((folder / file.path).string()); };
  for (const Template& file : kTemplates) {
    if (file.is_essential && is_taken(file)) {
      throw JobError(fmt::format("{} is there already, so nothing was written", shown(file)));
    }
  }
  for (const Template& file : kTemplates) {
    if (is_taken(file)) {
      report.text += fmt::format("kept  {}\n", shown(file));
      continue;
    }
    replace_file(folder / file.path, file.text);
    report.text += fmt::format("wrote {}\n", shown(file));
  }
  report.text += "Run `cambrian test` there.\n";
}

}  // namespace cambrian::cli
