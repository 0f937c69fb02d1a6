#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/prove.h"

namespace cambrian::cli {

/// The results of earlier runs. Each holds while its key, a hash of all it depends on, is the same.
class ProofMemory {
 public:
  /// A file that is missing or damaged remembers nothing.
  explicit ProofMemory(std::filesystem::path file);

  /// Fills in the proof, if it is known.
  void recall(const ir::Module& ir, const std::string& key, Proof& proof) const;
  void remember(const ir::Module& ir, const std::string& key, const Proof& proof);
  void save() const;

  /// An open theorem gets another try under other settings.
  std::string settings;

 private:
  std::filesystem::path file_;
  nlohmann::json records_;
};

}  // namespace cambrian::cli
