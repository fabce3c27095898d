add_custom_command(OUTPUT Builtins.o DEPENDS Builtins.cl
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -x cl -cl-std=CL1.2 -O1 -fPIC
          -ffp-contract=off -Wno-psabi -c ${CMAKE_CURRENT_SOURCE_DIR}/Builtins.cl
          -o Builtins.o)
add_library(accc-simulator MODULE Driver.cpp Compiler.cpp Groups.cpp Builtins.o)
target_compile_definitions(accc-simulator PRIVATE CL_TARGET_OPENCL_VERSION=300
  CLANG_HEADERS="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
target_link_libraries(accc-simulator PRIVATE accc-clang)
# Its clGetPlatformInfo is not the loader's.
target_link_options(accc-simulator PRIVATE LINKER:-Bsymbolic)
set_target_properties(accc-simulator PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
