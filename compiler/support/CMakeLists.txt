find_path(BOOST_INCLUDE_DIR boost/multiprecision/cpp_int.hpp REQUIRED)
find_path(UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(CRYPTOPP_INCLUDE_DIR cryptopp/keccak.h REQUIRED)
find_library(CRYPTOPP_LIBRARY NAMES libcryptopp.a cryptopp REQUIRED)
find_library(SECP256K1_LIBRARY secp256k1 REQUIRED)

cambrian_folder(support USES fmt::fmt unordered_dense::unordered_dense
                HIDES ${CRYPTOPP_LIBRARY} ${SECP256K1_LIBRARY})
target_include_directories(support SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${UTF8_INCLUDE_DIR}
                                                  ${CRYPTOPP_INCLUDE_DIR})
