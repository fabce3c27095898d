add_component(IR USES accc-llvm)

# Messages.h reads the table without its strings and comments. That file is
# written only when it changes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Messages.def)
file(READ Messages.def table)
string(REGEX REPLACE "([ \n]*\"[^\"]*\")+|//[^\n]*" "" table "${table}")
string(REGEX REPLACE ",[ \n]+" ", " table "${table}")
file(CONFIGURE OUTPUT MessageSignatures.inc CONTENT "@table@" @ONLY)
target_include_directories(accc-IR PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

# Every part of the compiler uses the IR, and nothing else does.
option(ACCC_SANITIZE "Build the compiler with ASan and UBSan" OFF)
if(ACCC_SANITIZE)
  set(checks -fsanitize=address,undefined -fno-sanitize=vptr
             -fno-sanitize-recover=all)
  target_compile_options(accc-IR PUBLIC ${checks} -D_GLIBCXX_ASSERTIONS)
  target_link_options(accc-IR PUBLIC ${checks})
endif()
