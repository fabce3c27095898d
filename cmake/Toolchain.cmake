set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the layout of an installed one: bin, include, lib.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Installed headers have a folder of their own: /usr/include cannot be put ahead
# of a compiler's, and GCC has an openacc.h too.
set(ACCC_HEADER_FOLDER include/accc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK . ${PROJECT_BINARY_DIR}/${ACCC_HEADER_FOLDER} SYMBOLIC)

add_compile_options(-Wall -Wextra $<$<BOOL:${BUILD_TESTING}>:-Werror>
  -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # libstdc++ 12's own stable_sort calls a function that it deprecates.
  add_compile_options(-Wno-deprecated-declarations)
  add_link_options(-fuse-ld=lld)
endif()

find_program(CCACHE ccache)
if(CCACHE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(CMAKE_CXX_COMPILER_LAUNCHER env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
