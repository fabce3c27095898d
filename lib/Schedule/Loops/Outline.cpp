//===- Outline.cpp - A region as kernels and host code --------------------===//

#include "Schedule/Loops/Outline.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

const Nest *Outline::kernelAt(const Stmt &S) const {
  const auto *Labelled = S.as<Block>();
  auto It = Labelled ? Kernels.find(Labelled->Label) : Kernels.end();
  return It == Kernels.end() ? nullptr : &It->second;
}

void Outline::append(Outline More) {
  ir::append(Stmts, More.Stmts);
  Kernels.merge(More.Kernels);
  Estimate = Estimate + More.Estimate;
  Owed.add(More.Owed);
}

Reordering Outline::reordered() const {
  Reordering All;
  for (const Nest &N : llvm::make_second_range(Kernels)) {
    const Facts &Given = N.AtPoint.Given;
    All.add(N.Reductions, Given);
    All.add(N.Scans, Given);
    for (const auto &Sums : llvm::make_second_range(N.TeamLoops))
      All.add(Sums, Given);
    All.Arrays.insert_range(N.roundedUpdates());
  }
  return All;
}

} // namespace accc::schedule
