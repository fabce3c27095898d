find_program(LIT lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})

configure_file(accc-lit.in ${PROJECT_BINARY_DIR}/bin/accc-lit @ONLY)
add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/bin/accc-lit
         ${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(Cuda)
add_subdirectory(fuzz/parser)
add_subdirectory(fuzz/simulator)
add_subdirectory(Runtime)
