# `cmake --install` and `./dev package`. The shared libraries that do not come with the system go
# into lib/cambrian, so that the installed program needs no conda environment.
set_target_properties(cambrian PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cambrian")
# Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
target_link_options(cambrian PRIVATE LINKER:--disable-new-dtags)
install(TARGETS cambrian RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries POST_EXCLUDE_REGEXES "^/(usr/)?lib(64)?/"
        LIBRARY DESTINATION lib/cambrian)
install(DIRECTORY docs editors examples DESTINATION share/doc/cambrian PATTERN build EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/cambrian)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The cambrian project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "States what a smart contract must do, and finds out whether it does")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36)")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)
include(CPack)
