#include <chrono>

#include "cli/commands.h"
#include "cli/parallel.h"
#include "cli/progress.h"
#include "cli/prove_lean.h"
#include "cli/prove_memory.h"
#include "cli/prove_search.h"
#include "cli/tools.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

namespace fs = std::filesystem;
using Aim = lean::Attempt::Aim;

constexpr double kDefaultSeconds = 60;
/// The most attempts that share one Lean process.
constexpr std::size_t kBatch = 12;

/// The theorems that `--match` names, and the invariants that those assume.
std::vector<Proof> select_theorems(const ir::Module& ir, const lean::Names& names,
                                   const std::optional<std::string>& match) {
  const auto matches = [&](const ir::Theorem& theorem) {
    return !match || is_matched(theorem, *match);
  };
  std::vector<Proof> proofs;
  for (std::size_t i = 0; i < ir.theorems.size(); ++i) {
    const ir::Theorem& theorem = ir.theorems[i];
    const auto needs_it = [&](const ir::Theorem& other) {
      return matches(other) && contains(other.assumed_invariants, theorem.title);
    };
    if (matches(theorem) ||
        (theorem.is_invariant() && std::ranges::any_of(ir.theorems, needs_it))) {
      const std::string name = replace_all(replace_all(names.theorem(i).theorem, "«", ""), "»", "");
      proofs.push_back({.theorem = i, .name = name, .search = {.test = test_of(theorem)}});
    }
  }
  if (match && proofs.empty()) {
    throw NothingToUse(fmt::format("no theorem's title or tag contains `{}`", printable(*match)));
  }
  return proofs;
}

fs::path hand_proof_file(const Compilation& c, const Proof& proof) {
  return c.project.root() / "proofs" / (proof.name + ".lean");
}

/// Whether the engine has a case that does not hold: one that fails, or that is exhausted.
bool has_counterexample(const Proof& proof) {
  const ir::Verdict& verdict = proof.search.verdict();
  return verdict.status == ir::Status::failed ||
         (verdict.reason == ir::kExhausted &&
          (verdict.counterexample || !proof.search.test.is_fuzz));
}

void settle(Proof& proof, Aim aim, const Audit& audit) {
  proof.seconds += audit.seconds;
  proof.goal.clear();
  if (audit.counts) {
    constexpr std::array kStandings{Standing::proved, Standing::refuted, Standing::vacuous};
    proof.standing = kStandings[index_of(aim)];
    proof.axioms = audit.axioms;
    if (aim != Aim::refutation) proof.reason.clear();
    return;
  }
  proof.standing = audit.has_crashed ? Standing::error : Standing::open;
  proof.reason = audit.complaint;
  if (proof.search.verdict().reason == ir::kExhausted) {
    proof.reason = ir::kExhausted;
  } else if (audit.is_contradicted() && proof.hand_proof.empty()) {
    proof.standing = Standing::error;
    proof.reason =
        "Lean and the built-in engine disagree on a case. This is a fault in cambrian, "
        "not in your program";
  } else if (aim == Aim::refutation) {
    proof.reason = "the engine found a counterexample that Lean could not check: " + proof.reason;
  } else if (const std::size_t end = proof.reason.find('\n'); proof.reason.starts_with("that ")) {
    proof.goal = replace_all(proof.reason.substr(end + 1), "✝", "");
    proof.reason = "Lean could not show " + proof.reason.substr(0, end);
  }
}

/// Takes the theorems that no earlier run has settled through the engine and Lean.
class Prover {
 public:
  Prover(Report& report, const lean::Names& names, const LeanTool& tool, const fs::path& folder,
         std::vector<Proof*> pending)
      : c_(report.compilation),
        threads_(thread_count(report.options)),
        pending_(std::move(pending)),
        development_(c_.ir, c_.sources, names,
                     map_each(pending_, [](const Proof* proof) { return proof->theorem; })),
        progress_(pending_.size()),
        checker_(tool, development_, folder, report.options.seconds.value_or(kDefaultSeconds),
                 progress_.control().interrupted) {}

  void run() {
    search(pending_, Effort::quick);
    std::vector<lean::Attempt> attempts;
    for (Proof* const proof : pending_) {
      if (has_counterexample(*proof)) {
        attempts.push_back(refutation(*proof));
      } else if (is_always_rejected(*proof)) {
        attempts.push_back({.theorem = proof->theorem, .aim = Aim::vacuity});
      }
    }
    check(attempts);
    prove_the_rest();
    search_longer();
    if (progress_.control().interrupted) throw JobError("interrupted");
  }

 private:
  static bool is_always_rejected(const Proof& proof) {
    const ir::Verdict& verdict = proof.search.verdict();
    return verdict.status == ir::Status::gave_up && verdict.cases == 0 &&
           !proof.search.test.is_invariant();
  }

  /// Those that are open, and for which the engine has no counterexample.
  [[nodiscard]] std::vector<Proof*> undecided() const {
    std::vector<Proof*> proofs = pending_;
    std::erase_if(proofs, [](const Proof* proof) {
      return proof->standing != Standing::open || has_counterexample(*proof);
    });
    return proofs;
  }

  lean::Attempt refutation(const Proof& proof) {
    return lean::refutation(c_.ir, proof.theorem,
                            proof.search.verdict().counterexample.value_or(ir::Example{}));
  }

  void search(const std::vector<Proof*>& proofs, Effort effort) {
    in_parallel(proofs.size(), threads_, [&](std::size_t i) {
      const auto start = std::chrono::steady_clock::now();
      search_theorem(c_, *proofs[i], effort, progress_.control());
      proofs[i]->seconds += search::seconds_since(start);
    });
  }

  void prove_the_rest() {
    std::vector<Proof*> by_hand;
    std::vector<lean::Attempt> attempts;
    for (Proof* const proof : undecided()) {
      if (!proof->hand_proof.empty()) {
        by_hand.push_back(proof);
      } else if (c_.project.settings.lean.proof_helpers) {
        attempts.push_back({.theorem = proof->theorem});
      } else {
        proof->reason = "`lean.proof_helpers` is off, and there is no hand proof";
      }
    }
    check(attempts);
    in_parallel(by_hand.size(), threads_, [&](std::size_t i) {
      Proof& proof = *by_hand[i];
      settle(proof, Aim::proof, checker_.check_hand_proof(proof.theorem, proof.hand_proof));
      progress_.finish_test();
    });
  }

  /// What Lean could not prove is the likeliest to be false.
  void search_longer() {
    std::vector<Proof*> open = undecided();
    std::erase_if(open, [](const Proof* proof) {
      return !proof->search.test.is_fuzz || proof->search.finding.covers_domain;
    });
    search(open, Effort::long_search);
    std::vector<lean::Attempt> attempts;
    for (const Proof* const proof : open) {
      if (has_counterexample(*proof)) attempts.push_back(refutation(*proof));
    }
    check(attempts);
  }

  /// Deals the attempts out like cards, since slow ones tend to be neighbours.
  void check(const std::vector<lean::Attempt>& attempts) {
    const std::size_t needed = (attempts.size() + kBatch - 1) / kBatch;
    std::vector<std::vector<lean::Attempt>> batches(
        std::min(attempts.size(), std::max<std::size_t>(threads_, needed)));
    for (std::size_t i = 0; i < attempts.size(); ++i)
      batches[i % batches.size()].push_back(attempts[i]);
    in_parallel(batches.size(), threads_, [&](std::size_t i) {
      checker_.check(batches[i], [&](const lean::Attempt& attempt, const Audit& audit) {
        Proof& proof = **std::ranges::find(pending_, attempt.theorem, &Proof::theorem);
        settle(proof, attempt.aim, audit);
        if (audit.counts || attempt.aim == Aim::proof) progress_.finish_test();
      });
    });
  }

  Compilation& c_;
  unsigned threads_;
  std::vector<Proof*> pending_;
  lean::Development development_;
  Progress progress_;
  Checker checker_;
};

void add_assumptions(const ir::Module& ir, std::vector<Proof>& proofs) {
  for (Proof& proof : proofs) {
    if (proof.standing != Standing::proved) continue;
    proof.assumes = assumptions_of(ir, proof);
    const ir::Theorem& theorem = ir.theorems[proof.theorem];
    for (const Proof& other : proofs) {
      const ir::Test& test = other.search.test;
      if (test.is_invariant() && test.subject == theorem.subject &&
          contains(theorem.assumed_invariants, test.title)) {
        proof.assumes.push_back(fmt::format("the invariant \"{}\", which is {}", test.title,
                                            to_string(other.standing)));
      }
    }
  }
}

void write_skeletons(Report& report, const lean::Names& names, const std::vector<Proof>& proofs) {
  for (const Proof& proof : proofs) {
    const fs::path file = hand_proof_file(report.compilation, proof);
    if (proof.standing != Standing::open || fs::exists(fs::symlink_status(file))) continue;
    replace_file(file, lean::skeleton(report.compilation.ir, names, proof.theorem));
    report.notes.push_back("wrote " + file.string());
  }
}

void prove_theorems(Report& report) {
  const Options& options = report.options;
  Compilation& c = report.compilation;
  Settings& settings = c.project.settings;
  settings.fuzz.seed = settings.invariant.seed =
      std::max<std::uint64_t>(options.seed.value_or(settings.fuzz.seed), 1);
  const lean::Names names(c.ir);
  std::vector<Proof> proofs = select_theorems(c.ir, names, options.match);
  const LeanTool tool(settings.lean, lean::Prelude::proofs);
  const fs::path folder = c.project.output_dir / kPrivateFolder / "prove";
  const FolderLock lock(folder);
  ProofMemory memory(folder / "results.json");
  const std::string effort = fmt::format("{} {} {}", options.seconds.value_or(kDefaultSeconds),
                                         settings.fuzz.seed, settings.lean.proof_helpers);

  std::vector<Proof*> pending;
  std::vector<ProofMemory::Key> keys;
  for (Proof& proof : proofs) {
    std::string inputs =
        tool.fingerprint() + lean::dependencies_of(c.ir, c.sources, names, proof.theorem);
    if (const fs::path file = hand_proof_file(c, proof); fs::exists(file)) {
      proof.hand_proof = file.string();
      inputs += "\nby hand\n" + read_file(file);
    }
    const ProofMemory::Key key{.claim = sha256(inputs).hex(),
                               .search = sha256(effort + search_inputs(c, proof)).hex()};
    memory.recall(c.ir, key, proof);
    if (proof.is_remembered) continue;
    pending.push_back(&proof);
    keys.push_back(key);
  }
  if (!pending.empty()) {
    Prover(report, names, tool, folder / "work", pending).run();
    for (std::size_t i = 0; i < pending.size(); ++i) memory.remember(c.ir, keys[i], *pending[i]);
    memory.save();
  }
  add_assumptions(c.ir, proofs);
  if (options.writes_skeletons) write_skeletons(report, names, proofs);
  report.proofs = std::move(proofs);
}

}  // namespace

void run_prove(Report& report) {
  report.options.engine = Engine::lean;
  compile(report.options, Purpose::test, report.compilation);
  if (!report.compilation.diagnostics.has_errors()) prove_theorems(report);
}

}  // namespace cambrian::cli
