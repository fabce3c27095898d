add_component(CodeGen USES accc-IR
  PRECOMPILE <IR/Build.h> <IR/Region.h> <IR/Walk.h> <llvm/ADT/StringSet.h>
             <llvm/Support/FormatVariadic.h>)
