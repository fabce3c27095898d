//===- Borrowers.cpp - shared_ptrs that do not count ----------------------===//

#include "Normalize/Borrowers.h"

#include "IR/Messages.h"
#include "Normalize/Heap.h"

namespace accc::norm {

bool checkBorrowers(Context &C) {
  if (!hasEffect(C.R.Stmts, Intrinsic::Borrows))
    return false;
  PointsTo Pointers(C);
  ArraySet Holders;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    const Effect *Marker = asEffect(S, Intrinsic::Borrows);
    if (!Marker)
      return Out.push_back(std::move(S));
    for (const MemoryRange &Target : Pointers.targetsOf(Marker->Args[0])) {
      if (Target.Object->Memory)
        Holders.insert(Target.Object->Memory);
      else if (Target.Object->Kind != Root::Null)
        return Out.push_back(obstacle(S.Where, msg::ChangeOfOwner(),
                                      msg::CountsOwners("std::shared_ptr"),
                                      msg::MoveCodeOut()));
    }
  });
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    if (asEffect(S, Intrinsic::Allocate) &&
        Holders.contains(S.as<Effect>()->Args[Pool]->Memory))
      S.as<Effect>()->Args[MustBeFreed] = boolean(true);
    Out.push_back(std::move(S));
  });
  return true;
}

} // namespace accc::norm
