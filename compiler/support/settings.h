#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What a project file tells the consumers. The initial values are the defaults.
namespace cambrian {

struct FuzzSettings {
  std::uint32_t runs = 256;
  std::uint64_t seed = 0;  ///< Zero asks for a fresh one.
  bool shrink = true;
  std::uint32_t max_shrink_steps = 100'000;
  std::uint32_t max_size = 100;
  std::uint32_t max_local_rejects = 1024;
};

struct InvariantSettings {
  std::uint32_t runs = 256;
  std::uint32_t depth = 50;
  bool fail_on_revert = false;
  std::uint64_t seed = 0;
  std::uint32_t max_local_rejects = 1024;
};

struct FoundryProfile {
  std::string name;
  std::optional<std::uint32_t> fuzz_runs;
  std::optional<std::uint32_t> invariant_runs;
  std::optional<std::uint32_t> invariant_depth;
  std::optional<bool> fail_on_revert;
};

struct FoundrySettings {
  std::optional<std::string> solc_version;
  std::string evm_version = "cancun";
  bool optimizer = true;
  std::uint32_t optimizer_runs = 200;
  bool via_ir = false;
  std::vector<std::string> remappings;
  std::optional<std::uint32_t> fuzz_runs;
  std::vector<FoundryProfile> profiles{
      {.name = "cambrian", .fuzz_runs = 100, .invariant_runs = 50, .invariant_depth = 50},
      {.name = "cambrian_night",
       .fuzz_runs = 10'000,
       .invariant_runs = 5000,
       .invariant_depth = 250},
  };
};

struct LeanSettings {
  std::string toolchain = "leanprover/lean4:v4.33.0";
  bool proof_helpers = true;
};

struct Settings {
  std::string name;
  bool allow_constructor_payable = true;
  FuzzSettings fuzz;
  InvariantSettings invariant;
  FoundrySettings foundry;
  LeanSettings lean;
};

}  // namespace cambrian
