# Compiles a target of our own with warnings as errors.
function(cambrian_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Werror
                                           -Wno-missing-field-initializers)
  # g++ 12 raises these inside std::string and Boost, where nothing overlaps or overflows.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow -Wno-array-bounds)
  endif()
endfunction()

# Makes the current folder one library. Its headers are visible, as "<name>/x.h", only to targets
# that link it, so an include that points the wrong way fails to build.
function(cambrian_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HIDES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX /main.cpp$)
  add_library(${name} STATIC ${sources})
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${headers})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
  cambrian_warnings(${name})
  if(name STREQUAL "support")
    target_precompile_headers(support PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
  else()
    target_precompile_headers(${name} REUSE_FROM support)
  endif()
endfunction()

# Lets `target` write `#include "<file name>.inc"` to get the text of `path` as a string literal.
function(cambrian_embed target path)
  get_filename_component(name ${path} NAME)
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
