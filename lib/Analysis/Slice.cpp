//===- Slice.cpp - The statements that some values depend on --------------===//

#include "Analysis/Slice.h"

using namespace accc::ir;

namespace accc::analysis {

using Test = llvm::function_ref<bool(const Stmt &)>;

static Body keep(Stmts List, const VarSet &Wanted, Test Matters) {
  Body Kept;
  for (const Stmt &S : List) {
    Stmt Copy = S;
    for (Body *Inner : bodiesOf(Copy))
      *Inner = keep(*Inner, Wanted, Matters);
    // A jump over nothing changes nothing.
    if (auto *Jumped = Copy.as<Block>())
      while (!Jumped->Stmts.empty() &&
             !anyStmt(Jumped->Stmts.back(), Matters) &&
             !leaves(Stmt{Block{Jumped->Label, {Jumped->Stmts.back()}}}))
        Jumped->Stmts.pop_back();
    const auto *Fresh = S.as<Declare>();
    if (anyStmt(Copy, Matters) || leaves(Copy) ||
        (Fresh && Wanted.contains(Fresh->Variable)))
      Kept.push_back(std::move(Copy));
  }
  return Kept;
}

Body sliceFor(Stmts List, VarSet Wanted, Test IsRoot) {
  auto Matters = [&](const Stmt &S) {
    return (IsRoot && IsRoot(S)) ||
           (!counterOf(S) && Wanted.contains(varSetBy(S)));
  };
  for (;;) {
    Body Slice = keep(List, Wanted, Matters);
    if (!Wanted.set_union(varsRead(Slice)))
      return Slice;
  }
}

} // namespace accc::analysis
