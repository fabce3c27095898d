# The examples, as a project that knows only of OpenACC:
#   cmake -S examples -B out -DCMAKE_C_COMPILER=accc -DCMAKE_CXX_COMPILER=accc++
#   cmake --build out
# The examples in interop/ give their own commands.
cmake_minimum_required(VERSION 3.25)
project(examples LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(OpenACC REQUIRED)

file(GLOB sources *.c *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE OpenACC::OpenACC_C OpenACC::OpenACC_CXX m)
endforeach()
