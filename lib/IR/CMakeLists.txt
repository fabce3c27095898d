add_component(IR USES accc-llvm)

# Every part of the compiler uses the IR, and nothing else does.
option(ACCC_SANITIZE "Build the compiler with ASan and UBSan" OFF)
if(ACCC_SANITIZE)
  set(checks -fsanitize=address,undefined -fno-sanitize=vptr
             -fno-sanitize-recover=all)
  target_compile_options(accc-IR PUBLIC ${checks} -D_GLIBCXX_ASSERTIONS)
  target_link_options(accc-IR PUBLIC ${checks})
endif()
