#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/prove.h"

namespace cambrian::cli {

/// The results of earlier runs. Each holds while its key, a hash of all it depends on, is the same.
class ProofMemory {
 public:
  struct Key {
    std::string claim;
    std::string search;  ///< Of the settings and the instances, which cannot undo a proof.
  };

  /// A file that is missing or damaged remembers nothing.
  explicit ProofMemory(std::filesystem::path file);

  /// Fills in the proof, if it is known.
  void recall(const ir::Module& ir, const Key& key, Proof& proof) const;
  void remember(const ir::Module& ir, const Key& key, const Proof& proof);
  void save() const;

 private:
  std::filesystem::path file_;
  nlohmann::json records_;
};

}  // namespace cambrian::cli
