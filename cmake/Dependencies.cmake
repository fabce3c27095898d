find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang 22.1 REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)
find_package(OpenCL REQUIRED)
include(OpenCLBindings)
find_package(Threads REQUIRED)

add_library(accc-llvm INTERFACE)
target_include_directories(accc-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(accc-llvm INTERFACE LLVM)

add_library(accc-clang INTERFACE)
target_include_directories(accc-clang SYSTEM INTERFACE ${CLANG_INCLUDE_DIRS})
target_link_libraries(accc-clang INTERFACE clang-cpp accc-llvm)

# Debian's libLLVM exports Polly's copy of isl. Ours is linked whole and hidden,
# so that neither side binds to the other's symbols. conda-forge has neither
# Polly in its libLLVM nor an archive of isl.
find_library(ISL_LIBRARY NAMES libisl.a isl REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
add_library(accc-isl INTERFACE)
target_link_libraries(accc-isl INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${ISL_LIBRARY}>" ${GMP_LIBRARY})
target_link_options(accc-isl INTERFACE LINKER:--exclude-libs,libisl.a)
