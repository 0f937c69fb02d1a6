#include "cli/prove_memory.h"

#include "search/replay_token.h"
#include "search/tester.h"
#include "support/files.h"

namespace cambrian::cli {

using Json = nlohmann::json;

ProofMemory::ProofMemory(std::filesystem::path file) : file_(std::move(file)) {
  if (std::filesystem::exists(file_)) records_ = Json::parse(read_file(file_), nullptr, false);
  if (!records_.is_object()) records_ = Json::object();
}

void ProofMemory::recall(const ir::Module& ir, const Key& key, Proof& proof) const {
  Proof known = proof;
  try {
    const Json& record = records_.at(proof.name);
    known.standing = std::min(record.at("standing").get<Standing>(), Standing::open);
    if (record.at("key") != key.claim) return;
    const bool is_final = known.standing == Standing::proved || known.standing == Standing::vacuous;
    if (!is_final && record.at("search") != key.search) return;
    record.at("axioms").get_to(known.axioms);
    record.at("reason").get_to(known.reason);
    record.at("goal").get_to(known.goal);
    record.at("idle").get_to(known.idle_actions);
    if (const std::string token = record.at("counterexample"); !token.empty()) {
      const auto example = search::read_replay_token(ir, known.search.test, token);
      if (!example) return;
      search::Control control;
      known.search.finding = search::Tester(ir, known.search.test, control).run_case(*example, 0);
    }
    record.at("cases").get_to(known.search.finding.verdict.cases);
  } catch (const Json::exception&) {
    return;
  }
  known.is_remembered = true;
  proof = std::move(known);
}

void ProofMemory::remember(const ir::Module& ir, const Key& key, const Proof& proof) {
  if (proof.standing == Standing::error) return;
  const std::optional<ir::Example>& example = proof.search.verdict().counterexample;
  records_[proof.name] = {
      {"key", key.claim},
      {"search", key.search},
      {"standing", proof.standing},
      {"axioms", proof.axioms},
      {"reason", proof.reason},
      {"goal", proof.goal},
      {"idle", proof.idle_actions},
      {"cases", proof.search.verdict().cases},
      {"counterexample", example ? search::replay_token(ir, proof.search.test, *example) : ""}};
}

void ProofMemory::save() const {
  replace_file(file_, records_.dump(1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace cambrian::cli
