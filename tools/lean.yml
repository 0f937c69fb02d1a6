# Lean, which is large and so has an environment of its own. `./dev` installs it into .tools/lean.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - lean4=4.33.0
