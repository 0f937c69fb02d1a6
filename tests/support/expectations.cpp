#include "testing/expectations.h"

#include "support/text.h"

namespace cambrian::testing::generator {
namespace {

constexpr std::size_t kMostReverts = 2;
constexpr std::size_t kMostLogs = 4;

/// What follows `expect throw`. Data that the language cannot spell is `_`.
Text thrown(const Text& revert) {
  if (revert.starts_with("throw(")) return revert.substr(6, revert.size() - 7);
  return revert.ends_with(")") ? revert : "_";
}

class TestWriter {
 public:
  TestWriter(Dice& dice, const Script& script, const Transcript& transcript)
      : dice_(dice), lines_(script.lines), answers_(transcript.answers) {}

  void write_until(std::size_t end) {
    for (std::size_t i = 0; i < end; ++i) {
      if (lines_[i].kind == Line::Kind::call) {
        write_call(i, end);
      } else if (!lines_[i].is_question()) {
        steps.push_back(lines_[i].text);
      } else if (!lines_[i].needs_success() && !answers_[i].failure) {
        steps.push_back(expectation(i));
      }
    }
  }

  /// Goes on from `first` to a step that fails, if a call's data needs that or the dice want it.
  bool write_failure(std::size_t first, std::size_t end) {
    const bool is_wanted = dice_.chance(35);
    Texts more;
    for (std::size_t i = first; i < end; ++i) {
      if (lines_[i].kind != Line::Kind::call) continue;
      more.push_back(probe_text(lines_[i]));
      const std::optional<Text>& revert = answers_[i].failure;
      const bool is_last = is_wanted && dice_.chance(50);
      if (revert && (is_last || thrown(*revert) == "_")) {
        if (dice_.chance(50)) more.emplace_back("expect throw 99");
      } else if (is_last) {
        spoil(i, more);
      } else {
        if (revert) more.push_back("expect throw " + thrown(*revert));
        continue;
      }
      append(steps, more);
      return true;
    }
    return false;
  }

  Texts steps;
  std::size_t completed_calls = 0;

 private:
  [[nodiscard]] std::vector<std::size_t> questions_about(std::size_t call, std::size_t end) const {
    std::vector<std::size_t> found;
    for (std::size_t i = call + 1; i < end && lines_[i].needs_success(); ++i) found.push_back(i);
    return found;
  }

  void write_call(std::size_t call, std::size_t end) {
    const Line& line = lines_[call];
    const std::optional<Text>& revert = answers_[call].failure;
    // A call that reverts leaves nothing behind, but for the funds that its sender was given.
    const bool is_asked_about =
        call + 1 < end && lines_[call + 1].is_question() && !lines_[call + 1].needs_success();
    if (revert && line.payment.empty() && !is_asked_about && ++reverts_ > kMostReverts) return;
    const bool tries = dice_.chance(8);
    const std::vector<std::size_t> questions =
        revert ? std::vector<std::size_t>{} : questions_about(call, end);
    for (const std::size_t i : questions) {
      if (lines_[i].kind == Line::Kind::logs) append(steps, logs(i));
    }
    steps.push_back(tries ? line.payment + "try call " + line.text : probe_text(line));
    if (tries) steps.emplace_back(revert ? "expect reverted" : "expect !reverted");
    if (revert && !tries) steps.push_back("expect throw " + thrown(*revert));
    for (const std::size_t i : questions) {
      if (lines_[i].kind != Line::Kind::logs && !answers_[i].failure)
        steps.push_back(expectation(i));
    }
    if (!revert) ++completed_calls;
  }

  /// Other logs may come between those that are expected, so a long list can lose some.
  Texts logs(std::size_t line) {
    Texts all = answers_[line].items;
    while (all.size() > kMostLogs)
      all.erase(all.begin() + static_cast<std::ptrdiff_t>(dice_.below(all.size())));
    return map_each(all, [](const Text& log) { return "expect emit " + log; });
  }

  Text expectation(std::size_t index) {
    const Line& line = lines_[index];
    const Answer& answer = answers_[index];
    if (!answer.digest.empty()) return fill("expect hashOf($) == $", {line.text, answer.digest});
    if (line.kind == Line::Kind::effects) {
      Texts patterns = answer.items;
      if (patterns.size() > kMostLogs) patterns = {patterns.front(), "..", patterns.back()};
      return fill("expect effects [ $ ]", {join(patterns)});
    }
    if (line.kind == Line::Kind::entries)
      return fill("expect state { $: {$} }", {line.text, join(answer.items)});
    if (line.kind == Line::Kind::member)
      return fill("expect state { $: $ }", {line.text, answer.value});
    const bool is_result = line.kind == Line::Kind::result;
    if (is_result && dice_.chance(90)) return "expect return " + answer.value;
    const Text name = dice_.fresh("known");
    return fill("let $: $ = $ ", {name, line.type->name, answer.value}) +
           (is_result ? fill("let $_kept = result expect $_kept == $", Texts(3, name))
                      : fill("expect $ == $", {line.text, name}));
  }

  /// Adds a false expectation to the call, which succeeds and is the last of `more`.
  void spoil(std::size_t call, Texts& more) {
    for (const std::size_t i : questions_about(call, lines_.size())) {
      const Texts& items = answers_[i].items;
      if (dice_.chance(25)) continue;
      if (lines_[i].kind == Line::Kind::result && !lines_[i].type->holds_account) {
        more.push_back(probe_text(lines_[i]));
        return;
      }
      if (lines_[i].kind == Line::Kind::logs && !items.empty() && items.size() <= kMostLogs) {
        // One more than were logged.
        more.back() = fill("$\n    expect emit $\n    $",
                           {join(logs(i), "\n    "), dice_.pick(items), more.back()});
        return;
      }
      if (lines_[i].kind == Line::Kind::effects) {
        more.emplace_back(items.empty() ? "expect effects [ .., ~> 0xa1, .. ]"
                                        : "expect effects []");
        return;
      }
    }
    more.emplace_back("expect throw _");
  }

  Dice& dice_;
  const std::vector<Line>& lines_;
  const std::vector<Answer>& answers_;
  std::size_t reverts_ = 0;
};

}  // namespace

WrittenTest with_expectations(Dice& dice, const Script& script, const Transcript& transcript) {
  TestWriter writer(dice, script, transcript);
  const std::size_t end = transcript.dead_end.value_or(script.lines.size());
  const bool is_cut_short = end < script.finale;
  writer.write_until(std::min(end, script.finale));
  const bool fails = is_cut_short || writer.write_failure(script.finale, end);
  if (is_cut_short) {
    // The fault may lie in a step that comes before any call, and a test must have one.
    for (std::size_t i = end; i == end || script.lines[i - 1].kind != Line::Kind::call; ++i)
      writer.steps.push_back(probe_text(script.lines[i]));
  }
  return {.text = fill("$\n    $\n$\n", {script.head, join(writer.steps, "\n    "), script.tail}),
          .passes = !fails,
          .completed_calls = writer.completed_calls};
}

}  // namespace cambrian::testing::generator
