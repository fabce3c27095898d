//===- Exports.cpp - The routines that a file offers to others ------------===//

#include "Exports.h"

#include "Pipeline.h"

#include "Frontend/Routines.h"

#include "clang/AST/Decl.h"

using namespace llvm;

namespace accc::tool {

/// What the loops of a routine mean depends on the construct that calls it.
static void exportRoutine(const frontend::Unit &U,
                          const clang::FunctionDecl &Function,
                          ir::ConstructKind Caller, rewrite::Exports &Exports) {
  ir::Region Body = frontend::lowerRoutine(U, Function, Caller);
  // The end of the file cannot name a private static member.
  if (!all_of(Body.Captures, std::mem_fn(&ir::Capture::AtFileScope)))
    return;
  link::Fragment Packed =
      link::packRoutine(Body, frontend::symbolOf(&Function));
  std::vector<link::Fragment> &Routines = Exports.Module.Routines;
  auto Same = find_if(Routines, [&](const link::Fragment &Other) {
    return Other.HostFunction == Packed.HostFunction;
  });
  if (Same == Routines.end()) {
    Exports.Routines.push_back({Packed.HostFunction, Body.Captures});
    Same = Routines.insert(Same, std::move(Packed));
  }
  Same->Kinds |= link::bitOf(Caller);
}

void exportRoutines(const frontend::Unit &U, rewrite::Exports &Exports) {
  using enum ir::ConstructKind;
  for (const clang::FunctionDecl *Function : U.Functions)
    if (frontend::isExported(Function))
      for (ir::ConstructKind Caller : {Kernels, Parallel, Serial})
        // A routine that is left out is reported by the regions that call it.
        survives([&] { exportRoutine(U, *Function, Caller, Exports); });
}

} // namespace accc::tool
