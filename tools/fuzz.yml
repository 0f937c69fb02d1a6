# Clang with libFuzzer and the sanitizers. `./dev fuzz` and `./dev races` install it into .tools/fuzz.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1.0
  - clangxx=22.1.0
  - compiler-rt=22.1.0
  - llvm-tools=22.1.0
