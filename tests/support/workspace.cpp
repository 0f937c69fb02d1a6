#include "testing/workspace.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

namespace cambrian::testing {
namespace fs = std::filesystem;

fs::path repository(const fs::path& relative) { return CAMBRIAN_ROOT / relative; }

std::vector<fs::path> files_in(const fs::path& relative, std::string_view extension) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(repository(relative)), end; entry != end; ++entry) {
    if (entry->path().filename() == "build") entry.disable_recursion_pending();
    if (entry->path().extension() == extension) files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

std::string cambrian_binary() { return CAMBRIAN_BINARY; }

Workspace::Workspace() {
  std::string pattern = (fs::temp_directory_path() / "cambrian-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw JobError("cannot create a temporary folder");
  root_ = pattern;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Workspace::write(const fs::path& relative, std::string_view text) const {
  write_file(root_ / relative, text);
}

std::string Workspace::read(const fs::path& relative) const { return read_file(root_ / relative); }

void Workspace::copy(const fs::path& source) const {
  if (!fs::is_directory(source)) {
    fs::copy(source, root_);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
    if (entry.path().filename() != "build")
      fs::copy(entry, root_ / entry.path().filename(), fs::copy_options::recursive);
  }
}

void Workspace::write_script(const fs::path& relative, std::string_view body) const {
  write(relative, fmt::format("#!/bin/sh\n{}\n", body));
  fs::permissions(root_ / relative, fs::perms::owner_all);
}

cli::Finished Workspace::cambrian(std::vector<std::string> arguments,
                                  const Environment& environment) const {
  // `env` replaces a variable that is already set, and clears those that would change a run.
  std::vector<std::string> command{"env", "-u", "CAMBRIAN_SEED", "-u", "CAMBRIAN_NO_FUZZ"};
  for (const auto& [name, value] : environment)
    command.push_back(fmt::format("{}={}", name, value));
  arguments.insert(arguments.begin(), cambrian_binary());
  append(command, arguments);
  return run(command);
}

nlohmann::json Workspace::json(std::vector<std::string> arguments,
                               const Environment& environment) const {
  append(arguments, std::array{"--format", "json"});
  const cli::Finished finished = cambrian(std::move(arguments), environment);
  nlohmann::json report = nlohmann::json::parse(finished.out, nullptr, false);
  if (!report.is_object())
    throw JobError(
        fmt::format("no JSON, exit status {}:\n{}{}", finished.status, finished.out, finished.err));
  report["exit"] = finished.status;
  return report;
}

cli::Finished Workspace::run(const std::vector<std::string>& command,
                             const fs::path& folder) const {
  return cli::run_process(command, root_ / folder);
}

void compile_or_throw(const cli::Options& options, cli::Compilation& out) {
  cli::compile(options, cli::Purpose::test, out);
  for (const Diagnostic& found : out.diagnostics.sorted()) {
    if (found.severity != Severity::error) continue;
    throw JobError(fmt::format("{}: {}: {}\n{}", out.sources.place(found.span), found.message,
                               out.sources.excerpt(found.span),
                               out.sources[found.span.file].line(out.sources.line(found.span))));
  }
}

void compile_source(std::string_view source, cli::Compilation& out) {
  const Workspace workspace;
  workspace.write("source.cam", source);
  compile_or_throw({.inputs = {(workspace / "source.cam").string()}}, out);
}

nlohmann::json result_titled(const nlohmann::json& report, std::string_view title) {
  for (const nlohmann::json& result : report.value("results", nlohmann::json::array())) {
    if (result["title"] == title) return result;
  }
  throw JobError(fmt::format("no result is titled \"{}\" in {}", title, report.dump(2)));
}

std::string golden(const fs::path& file, std::string_view actual) {
  if (std::getenv("CAMBRIAN_UPDATE_GOLDENS") != nullptr) write_file(file, actual);
  return read_file(file);
}

}  // namespace cambrian::testing
