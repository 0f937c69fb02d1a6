#include "cli/prove_lean.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "support/text.h"

namespace cambrian::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Json = nlohmann::json;

constexpr std::array kStandardAxioms{"propext", "Classical.choice", "Quot.sound"};

/// Completes an audit from the line that runtime/lean/Audit.lean logs.
void judge(Audit& audit, const Json& line) {
  audit.axioms = line.at("axioms").get<std::vector<std::string>>();
  std::ranges::sort(audit.axioms);
  std::vector<std::string> extra = audit.axioms;
  std::erase_if(extra, [](const std::string& axiom) { return contains(kStandardAxioms, axiom); });
  const bool is_exact = line.at("exact").get<bool>();
  audit.counts = is_exact && extra.empty() && audit.complaint.empty();
  if (audit.counts || !audit.complaint.empty()) return;
  if (!is_exact) {
    audit.complaint = "no theorem there has the name and the statement that the skeleton gives";
  } else if (contains(extra, "sorryAx")) {
    audit.complaint = "it still uses `sorry`";
  } else {
    audit.complaint = "it rests on an axiom that is not one of Lean's own three: " + join(extra);
  }
}

}  // namespace

bool Audit::is_contradicted() const {
  return complaint.starts_with("the kernel evaluates the claim to false");
}

Checker::Checker(const LeanTool& tool, const lean::Development& development,
                 std::filesystem::path folder, double seconds, const std::atomic<bool>& stop)
    : tool_(tool),
      development_(development),
      folder_(std::move(folder)),
      seconds_(seconds),
      stop_(stop) {
  write_file(folder_ / "Spec.lean", development.spec());
  tool.compile("Spec.lean", folder_);
}

Audit Checker::run(const std::vector<std::string>& arguments, std::string_view shown_file,
                   const std::function<void(const Audit&)>& done) const {
  // Loading the prelude is not the first proof's fault.
  constexpr double kStartUp = 3;
  Audit audit;
  Clock::time_point start = Clock::now();
  double allowed = seconds_ + kStartUp;
  const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  const auto read = [&](std::string_view line) {
    const Json message = Json::parse(line, nullptr, false);
    if (!message.is_object()) return;
    const std::string text = message.value("data", "");
    if (message.value("severity", "") == "error" && audit.complaint.empty()) {
      const int at = message.value(Json::json_pointer("/pos/line"), 0);
      audit.complaint = shown_file.empty() ? text : fmt::format("{}:{}: {}", shown_file, at, text);
    }
    const Json logged = Json::parse(text, nullptr, false);
    if (!logged.is_object() || !logged.contains("audit") || !done) return;
    judge(audit, logged);
    audit.seconds = elapsed();
    done(std::exchange(audit, {}));
    start = Clock::now();
    allowed = seconds_;
  };
  std::vector<std::string> all{"--json", "--threads=1", "--memory=8192"};
  append(all, arguments);
  const std::optional<Finished> finished =
      follow_process(LeanTool::command(all), folder_, tool_.environment(), read,
                     [&] { return stop_ || elapsed() > allowed; });
  audit.seconds = elapsed();
  if (!finished) {
    audit.complaint = fmt::format("Lean did not finish in {} s; --time allows more", seconds_);
  } else if (finished->status != 0 && audit.complaint.empty()) {
    audit.complaint = describe_failure("lean", *finished);
    audit.has_crashed = true;
  }
  return audit;
}

void Checker::check(std::span<const lean::Attempt> attempts,
                    const std::function<void(const lean::Attempt&, const Audit&)>& done) const {
  const auto take = [&](const Audit& audit) {
    if (attempts.empty() || stop_) return;
    done(attempts.front(), audit);
    attempts = attempts.subspan(1);
  };
  while (!attempts.empty() && !stop_) {
    const std::string file = fmt::format("Attempts{}.lean", attempts.front().theorem);
    write_file(folder_ / file, development_.attempts(attempts));
    Audit last = run({file}, "", take);
    if (last.complaint.empty()) last = {.complaint = "Lean gave no verdict", .has_crashed = true};
    take(last);
  }
}

Audit Checker::check_hand_proof(std::size_t theorem, const std::filesystem::path& file) const {
  const std::string name = fmt::format("Hand{}", theorem);
  write_file(folder_ / (name + ".lean"), read_file(file));
  // Nothing that the proof itself prints is believed.
  Audit result = run({name + ".lean", "-o", name + ".olean"}, file.string(), nullptr);
  result.has_crashed = false;
  if (!result.complaint.empty()) return result;
  const double compiling = result.seconds;
  write_file(folder_ / ("Audit" + name + ".lean"), development_.audit(theorem, name + ".olean"));
  std::optional<Audit> audited;
  const Audit rest =
      run({"Audit" + name + ".lean"}, "", [&](const Audit& audit) { audited = audit; });
  result = audited.value_or(rest);
  result.seconds += compiling;
  if (!result.counts) result.complaint = fmt::format("{}: {}", file.string(), result.complaint);
  return result;
}

}  // namespace cambrian::cli
