add_component(Schedule USES accc-Analysis accc-Symbolic accc-IR
  PRECOMPILE <IR/Build.h> <IR/Region.h> <IR/Walk.h> <llvm/ADT/MapVector.h>
             <llvm/ADT/STLExtras.h> <llvm/ADT/StringMap.h>)
