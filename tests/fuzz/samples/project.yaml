# Every key, for the reader of project files.
name: "Café"
target: evm
output_dir: out
sources: &listed [inputs.cam]
imports: ["${NO_SUCH_VARIABLE}/a.cam"]
library_paths: *listed
allow:
  - W2
deterministic_addresses: true
evm: { allow_constructor_payable: false }
fuzz: { runs: 10, seed: 0x2a, shrink: true, max_shrink_steps: 5, max_size: 3, max_local_rejects: 9 }
invariant: { runs: 3, depth: 4, fail_on_revert: false, seed: 7, max_local_rejects: 9 }
foundry:
  solc_version: "0.8.30"
  evm_version: cancun
  optimizer: true
  optimizer_runs: 200
  via_ir: false
  remappings: ['a/=lib/a/']
  fuzz_runs: 10
  profiles:
    night: { fuzz_runs: 99, invariant_runs: 9, invariant_depth: 9, fail_on_revert: true }
lean:
  lean_toolchain: leanprover/lean4:v4.33.0
  proof_helpers: true
  numerics: nat
