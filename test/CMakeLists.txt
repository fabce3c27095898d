find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(LIT lit.py REQUIRED HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit)

configure_file(accc-lit.in ${PROJECT_BINARY_DIR}/bin/accc-lit @ONLY)
add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/bin/accc-lit
         ${CMAKE_CURRENT_SOURCE_DIR})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/Runtime/CMakeLists.txt)
  add_subdirectory(Runtime)
endif()
