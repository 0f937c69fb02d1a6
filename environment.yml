# What building cambrian needs. `./dev` installs it into .tools/build.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - antlr=4.13.2
  - antlr-cpp-runtime=4.13.1
  - cli11=2.7.2
  - cryptopp=8.9.0
  - fmt=12.2.0
  - libboost-headers=1.91.0
  - libsecp256k1=0.7.1
  - ninja=1.13.2
  - nlohmann_json=3.12.0
  - reproc-cpp=14.2.8.post0
  - unordered_dense=4.8.1
  - utfcpp=4.09
  - yaml-cpp-static=0.8.0
