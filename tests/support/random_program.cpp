#include "testing/random_program.h"

#include <cstdlib>
#include <numeric>

#include "testing/expectations.h"
#include "testing/random_entities.h"
#include "testing/workspace.h"

namespace cambrian::testing {
namespace {

using namespace generator;

constexpr std::size_t kFewestCompleted = 3;
constexpr std::size_t kLongest = 6000;
constexpr unsigned kLastAttempt = 5;

RandomProgram attempt_at(std::uint64_t seed, unsigned attempt) {
  Draft draft(seed, attempt);
  add_entities(draft);
  const Script script = random_script(draft, 1);
  const Text probe_text = probe_source(draft, script);
  cli::Compilation probe;
  compile_source(probe_text, probe);
  const WrittenTest test = with_expectations(draft.dice, script, consult(draft, script, probe));
  const Text search = draft.dice.chance(30) ? random_search(draft) : "";
  return {.source = without_unread_locals(declarations_text(draft) + test.text + search),
          .title = script.title,
          .passes = test.passes,
          .completed_calls = test.completed_calls};
}

std::uint64_t setting(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? 1 : std::stoull(value);
}

}  // namespace

RandomProgram random_program(std::uint64_t seed) {
  // A long program is slow to compile, and little is learnt from one whose calls all revert. But
  // every tenth is taken as it comes.
  for (unsigned attempt = 0;; ++attempt) {
    RandomProgram program = attempt_at(seed, attempt);
    const bool is_good =
        program.completed_calls >= kFewestCompleted && program.source.size() <= kLongest;
    if (is_good || seed % 10 == 0 || attempt == kLastAttempt) return program;
  }
}

std::vector<std::uint64_t> seeds(std::uint64_t usual) {
  std::vector<std::uint64_t> all(usual * setting("CAMBRIAN_SCALE"));
  std::iota(all.begin(), all.end(), setting("CAMBRIAN_FIRST_SEED"));
  return all;
}

}  // namespace cambrian::testing
