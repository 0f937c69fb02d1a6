# For `genhtml`, which the tests run on coverage files. `./dev test` installs it into .tools/lcov.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - lcov=1.16
