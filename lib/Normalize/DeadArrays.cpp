//===- DeadArrays.cpp - Private arrays that nothing reads -----------------===//

#include "Normalize/Steps.h"

namespace accc::norm {

bool dropUnreadArrays(Context &C) {
  ArraySet Read;
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    bool IsPlace = S.is<Store>();
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (!std::exchange(IsPlace, false) && Node->Memory)
          Read.insert(Node->Memory);
      });
  });
  return eraseStmts(C.R.Stmts, [&](const Stmt &S) {
    const Array *Memory = S.is<Declare>() ? S.as<Declare>()->Memory : nullptr;
    if (const auto *Write = S.as<Store>())
      Memory = Write->Place->Memory;
    return Memory && Memory->Kind == Storage::Private && !Read.contains(Memory);
  });
}

} // namespace accc::norm
