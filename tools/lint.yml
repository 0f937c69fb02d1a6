# The linters. `./dev lint` installs them into .tools/lint.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1.0
  - clang-tools=22.1.0
  - shellcheck=0.11.0
