cmake_minimum_required(VERSION 3.25)
project(accc VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests and the benchmark, with warnings as errors" ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)
include(AddComponent)

foreach(folder IR Link Frontend Symbolic Normalize Analysis Schedule CodeGen
               Rewrite Report)
  add_subdirectory(lib/${folder})
endforeach()
add_subdirectory(runtime)
add_subdirectory(tools/accc)
add_subdirectory(tools/accc-info)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
