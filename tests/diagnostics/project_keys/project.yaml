name: keys
target: solana
#~ 9: error[F9]: `target` must be `evm` or `lean`
sources: [Jar.cam]
deterministic_addresses: false
#~ 26: error[F6]: on the EVM, addresses are always deterministic
#~ help: remove `deterministic_addresses`
fuz:
#~ 1: warning[F7]: the key `fuz` is unknown, and ignored
#~ help: did you mean `fuzz`?
  runs: 10
fuzz:
  runs: 0
  #~ 9: error[F9]: `fuzz.runs` must be a whole number from 1 to 4294967295
  seed: -1
  #~ 9: error[F9]: `fuzz.seed` must be a whole number from 0 to 18446744073709551615
  shrink: sometimes
  #~ 11: error[F9]: `fuzz.shrink` must be `true` or `false`
  runs: 5
  #~ 3: error[F8]: `fuzz.runs` is given twice
lean:
  numerics: real
  #~ 13: error[F2]: `real` is not a value of `lean.numerics`
  #~ help: remove the key: Lean always models the EVM's checked arithmetic
  plausible: true
  #~ 3: warning[F7]: `lean.plausible` is ignored
foundry:
  remappings: lib
  #~ 15: error[F9]: `foundry.remappings` must be a list, such as `[a, b]`
