find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS Unit/*.cpp)
add_library(accc-runtime-cases OBJECT ${sources})
target_compile_definitions(accc-runtime-cases PRIVATE
  CL_TARGET_OPENCL_VERSION=120)
target_include_directories(accc-runtime-cases PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime/include)
target_precompile_headers(accc-runtime-cases PRIVATE <gtest/gtest.h>)
target_link_libraries(accc-runtime-cases PUBLIC
  GTest::gtest GTest::gtest_main OpenCL::OpenCL ${CMAKE_DL_LIBS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(accc-runtime-tests)
target_link_libraries(accc-runtime-tests PRIVATE accc-runtime-cases accc-runtime)

foreach(memory auto separate)
  add_test(NAME runtime-memory-${memory} COMMAND accc-runtime-tests)
  set_tests_properties(runtime-memory-${memory} PROPERTIES ENVIRONMENT
    "ACCC_MEMORY=${memory};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endforeach()

# The same cases on a runtime with sanitizers, for scripts/sanitize-runtime.
function(add_sanitized_tests name sanitizers)
  set(target accc-runtime-tests-${name})
  get_target_property(sources accc-runtime-objects SOURCES)
  add_executable(${target} EXCLUDE_FROM_ALL ${sources})
  # clang-tidy would read each source again, with a header that is not built.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  foreach(property INCLUDE_DIRECTORIES PRECOMPILE_HEADERS)
    get_target_property(value accc-runtime-objects ${property})
    set_property(TARGET ${target} PROPERTY ${property} ${value})
  endforeach()
  target_compile_options(${target} PRIVATE
    -O0 -g1 -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizers})
  target_link_libraries(${target} PRIVATE accc-runtime-cases)
endfunction()

add_sanitized_tests(address address,undefined)
add_sanitized_tests(thread thread)
