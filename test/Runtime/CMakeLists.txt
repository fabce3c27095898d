find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS Unit/*.cpp)
add_executable(accc-runtime-tests ${sources})
target_compile_definitions(accc-runtime-tests PRIVATE
  CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(accc-runtime-tests PRIVATE
  accc-runtime GTest::gtest GTest::gtest_main OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(accc-runtime-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(memory auto separate)
  add_test(NAME runtime-memory-${memory} COMMAND accc-runtime-tests)
  set_tests_properties(runtime-memory-${memory} PROPERTIES ENVIRONMENT
    "ACCC_MEMORY=${memory};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endforeach()
