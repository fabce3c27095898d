add_component(CodeGen USES accc-Symbolic accc-IR
  PRECOMPILE <IR/Build.h> <IR/Region.h> <IR/Walk.h> <llvm/ADT/StringSet.h>
             <llvm/Support/FormatVariadic.h>)
target_include_directories(accc-CodeGen PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)

configure_file(accc_tasks.h ${PROJECT_BINARY_DIR}/include/accc_tasks.h COPYONLY)
install(FILES accc_tasks.h DESTINATION ${ACCC_HEADER_FOLDER})
