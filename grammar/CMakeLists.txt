find_program(ANTLR_TOOL antlr4 REQUIRED)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
# The archive starts faster than the shared library.
find_library(ANTLR_RUNTIME NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)

set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${out}/CambrianLexer.cpp ${out}/CambrianLexer.h ${out}/CambrianParser.cpp
         ${out}/CambrianParser.h
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -Werror -no-listener -package cambrian::grammar -o ${out}
          CambrianLexer.g4 CambrianParser.g4
  DEPENDS CambrianLexer.g4 CambrianParser.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_library(grammar STATIC ${out}/CambrianLexer.cpp ${out}/CambrianParser.cpp)
target_include_directories(grammar SYSTEM PUBLIC ${out} ${ANTLR_INCLUDE_DIR})
target_link_libraries(grammar PUBLIC ${ANTLR_RUNTIME} Threads::Threads)
