#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <cmath>
#include <limits>

#include "cli/commands.h"
#include "cli/completion.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

/// An option whose value is one of a few words.
template <class Field, class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Field& field,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& help) {
  const auto words = map_each(choices, [](const auto& choice) { return choice.first; });
  const auto choose = [&field, choices](const std::string& word) {
    field = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(words))
      ->option_text(join(words, "|"));
}

/// Only plain decimal digits: the library would also take a sign, or read `010` as octal.
template <class Number>
Number whole_number(const std::string& name, std::string_view text, Number least) {
  const std::optional<Word> value = Word::parse(text, 10);
  if (value && *value >= least && *value <= std::numeric_limits<Number>::max())
    return static_cast<Number>(value->low());
  throw CLI::ValidationError(
      name, fmt::format("`{}` is not a whole number from {} to {}", printable(text), least,
                        std::numeric_limits<Number>::max()));
}

template <class Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, std::optional<Number>& field,
                        Number least, const std::string& help) {
  const auto read = [&field, name, least](const std::string& text) {
    field = whole_number(name, text, least);
  };
  return command.add_option_function<std::string>(name, read, help)->option_text("N");
}

CLI::Option* add_seconds(CLI::App& command, Options& options, const std::string& help) {
  const auto read = [&options](double seconds) {
    constexpr double kMillisecond = 1e-3;
    constexpr double kYear = 365.0 * 24 * 3600;
    if (std::isnan(seconds) || seconds < kMillisecond || seconds > kYear)
      throw CLI::ValidationError("--time", "give between 0.001 seconds and a year");
    options.seconds = seconds;
  };
  return command.add_option_function<double>("--time", read, help)->option_text("SECONDS");
}

/// An option that names a file to replace. It is easily taken for a switch before an input.
void add_output_file(CLI::App& command, const std::string& name, std::optional<std::string>& field,
                     const std::string& help) {
  const auto read = [&field, name](const std::string& path) {
    const std::string extension = lower_case(std::filesystem::path{path}.extension().string());
    if (path.empty() ||
        contains(std::array{".cam", ".yaml", ".yml", ".failures", ".lean", ".sol"}, extension)) {
      throw CLI::ValidationError(
          name,
          fmt::format("`{}` would be overwritten; name a file for the output", printable(path)));
    }
    field = path;
  };
  command.add_option_function<std::string>(name, read, help)->option_text("FILE");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help,
                      Options& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  CLI::Option* const inputs = command.add_option(
      "input", options.inputs,
      ".cam files, a project's folder or its YAML file (default: the nearest project.yaml)");
  command.add_option("--project", options.project_file, "The project file")
      ->option_text("FILE")
      ->excludes(inputs);
  command.add_flag("--deny-warnings", options.denies_warnings, "Exit with 1 if there is a warning");
  std::vector<std::pair<std::string, Format>> formats{{"human", Format::human},
                                                      {"json", Format::json}};
  if (name == "test") formats.emplace_back("junit", Format::junit);
  if (name != "report") {
    add_choice(command, "--format", options.format, formats, "How to report (default: human)");
  }
  if (name == "check" || name == "build") {
    add_choice<std::optional<project::Target>, project::Target>(
        command, "--target", options.target,
        {{"evm", project::Target::evm}, {"lean", project::Target::lean}},
        "The backend (default: the project's, else evm)");
  }
  return command;
}

/// The flags of every command that runs the tests.
CLI::App& add_search_flags(CLI::App& command, Options& options) {
  command.add_option("--match", options.match, "Only tests whose title or tag contains this")
      ->option_text("TEXT");
  add_number<std::uint64_t>(command, "--seed", options.seed, 0, "Repeat a run; also CAMBRIAN_SEED")
      ->envname("CAMBRIAN_SEED");
  add_number<std::uint32_t>(command, "--runs", options.runs, 1,
                            "Passing cases for each fuzz instance, and traces for each invariant");
  add_number<std::uint16_t>(command, "--jobs", options.jobs, 1,
                            "Threads (default: all cores, and 1 under forge)");
  command.add_flag("--no-regressions", options.no_regressions,
                   "Neither read nor write saved failures");
  return command;
}

void add_test_flags(CLI::App& test, Options& options) {
  add_search_flags(test, options);
  add_choice<Engine, Engine>(
      test, "--engine", options.engine,
      {{"native", Engine::native}, {"forge", Engine::forge}, {"lean", Engine::lean}},
      "What runs the tests (default: native)");
  test.add_flag("--list", options.list, "List the tests instead of running them");
  test.add_flag("--watch", options.watches, "Run again whenever a file of the project is saved");
  CLI::Option* const thorough =
      test.add_flag("--thorough", options.thorough, "1000 times the runs");
  add_seconds(test, options,
              "Search each fuzz instance and invariant for this long instead of counting runs")
      ->excludes(test.get_option("--runs"), thorough);
  const auto read_shard = [&options](const std::string& text) {
    const std::vector<std::string_view> parts = split(text, "/");
    if (parts.size() != 2) throw CLI::ValidationError("--shard", "write K/N, such as 2/5");
    options.shard = whole_number("--shard", parts[0], 1U);
    options.shards = whole_number("--shard", parts[1], options.shard);
  };
  test.add_option_function<std::string>("--shard", read_shard,
                                        "Only the K-th of N parts of the tests")
      ->option_text("K/N");
  // The library would take an empty token for none, and then every test would run.
  const auto read_token = [&options](const std::string& token) { options.replay = token; };
  test.add_option_function<std::string>("--replay", read_token,
                                        "Run the one case that a report named")
      ->option_text("TOKEN")
      ->excludes(test.get_option("--shard"));
  test.add_flag("--no-fuzz", options.no_fuzz, "Concrete tests only; also CAMBRIAN_NO_FUZZ=1")
      ->envname("CAMBRIAN_NO_FUZZ");
  test.add_flag("--no-guidance", options.no_guidance, "Draw every case blindly");
  add_output_file(test, "--coverage", options.coverage_file,
                  "Write the coverage of the source, as lcov");
}

void add_prove_flags(CLI::App& prove, Options& options) {
  prove.add_option("--match", options.match, "Only theorems whose title or tag contains this")
      ->option_text("TEXT");
  add_seconds(prove, options, "How long Lean may work on each theorem (default: 60)");
  add_number<std::uint16_t>(prove, "--jobs", options.jobs, 1,
                            "Proofs at a time (default: all cores)");
  add_number<std::uint64_t>(prove, "--seed", options.seed, 0, "For the search for counterexamples");
  prove.add_flag("--strict", options.is_strict, "Fail if a theorem is open");
  prove.add_flag("--skeletons", options.writes_skeletons,
                 "Start a hand proof in proofs/ for each open theorem");
}

std::vector<Completion> completions_of(const CLI::App& app) {
  std::vector<Completion> all;
  for (const CLI::App* const command : app.get_subcommands({})) {
    Completion& completion = all.emplace_back(Completion{.command = command->get_name()});
    for (const CLI::Option* const option : command->get_options()) {
      const std::string& words = option->get_option_text();
      for (const std::string& name : option->get_lnames()) {
        completion.flags.emplace_back(
            name, words.find('|') == std::string::npos ? "" : replace_all(words, "|", " "));
      }
    }
  }
  return all;
}

void add_commands(CLI::App& app, Invocation& out) {
  Options& options = out.options;
  const auto runs = [&out](CLI::App& command, const std::function<void(Report&)>& run,
                           const std::vector<std::string>& examples) -> CLI::App& {
    command.callback([&out, run] { out.run = run; });
    command.footer("Examples:\n  cambrian " + join(examples, "\n  cambrian "));
    return command;
  };
  runs(*app.add_subcommand("init", "Write a small project that passes and is proved"), run_init,
       {"init jar"})
      .add_option("folder", options.argument, "Where to write (default: here)");
  runs(add_command(app, "check", "Report diagnostics and write nothing", options), run_check,
       {"check", "check Jar.cam --format json"});
  add_test_flags(
      runs(add_command(app, "test",
                       "Run the tests, the instances of each property and the invariants", options),
           [](Report& report) { run_test(report); },
           {"test --watch", "test --match transfer --time 10", "test --engine forge"}),
      options);
  add_prove_flags(runs(add_command(app, "prove", "Prove or refute each theorem in Lean", options),
                       run_prove, {"prove", "prove --match transfer --skeletons"}),
                  options);
  CLI::App& build =
      runs(add_command(app, "build", "Write a Foundry project or a Lake project", options),
           run_build, {"build", "build --target lean -o build/lean"});
  build
      .add_option("-o,--output", options.output_dir,
                  "Where to write (default: the project's output_dir, else build)")
      ->option_text("DIR");
  build.add_flag("--no-regressions", options.no_regressions, "Write no tests for saved failures");
  add_search_flags(runs(add_command(app, "mutate",
                                    "Plant defects, and show those that no test notices", options),
                        run_mutate, {"mutate", "mutate --runs 2000"}),
                   options);
  CLI::App& report =
      runs(add_command(app, "report",
                       "Write verdicts, proofs, coverage and mutants as one HTML file", options),
           run_report, {"report -o audit.html"});
  add_output_file(add_search_flags(report, options), "-o,--output", options.page_file,
                  "Where to write (default: report.html)");
  runs(*app.add_subcommand("explain", "Describe a diagnostic, with a wrong and a right example"),
       run_explain, {"explain T20"})
      .add_option("code", options.argument, "As it stands in the brackets of a diagnostic")
      ->required();
}

}  // namespace

std::variant<Invocation, ExitStatus> read_command_line(int argc, char** argv) {
  Invocation invocation;
  CLI::App app("States what a smart contract must do, and finds out whether it does.", "cambrian");
  app.set_version_flag("--version", "cambrian " CAMBRIAN_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  add_commands(app, invocation);
  CLI::App& completion =
      *app.add_subcommand("completion", "Print a script that completes commands in a shell");
  std::string shell;
  completion.add_option("shell", shell, "Which shell")
      ->check(CLI::IsMember({"bash", "zsh"}))
      ->required();
  completion.footer("Example:\n  source <(cambrian completion bash)");
  app.footer("To begin:\n  cambrian init jar && cd jar && cambrian test");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::well : ExitStatus::not_done;
  }
  if (completion.parsed()) {
    invocation.run = [script = completion_script(shell, completions_of(app))](Report& report) {
      report.text = script;
    };
  }
  return invocation;
}

}  // namespace cambrian::cli
