add_component(CodeGen USES accc-Symbolic accc-IR
  PRECOMPILE <IR/Build.h> <IR/Region.h> <IR/Walk.h> <llvm/ADT/StringSet.h>
             <llvm/Support/FormatVariadic.h>)
target_include_directories(accc-CodeGen PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
