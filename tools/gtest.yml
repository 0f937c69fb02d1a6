# GoogleTest has an environment of its own, because the ANTLR runtime's package holds the headers of
# an old one, and would overwrite these. `./dev` installs it into .tools/gtest.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest=1.18.0
