//===- Reordering.cpp - Results that round in another order ---------------===//

#include "Schedule/Reordering.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

void Reordering::add(const Var *Sum, const Facts &Given) {
  Vars.insert(Sum);
  if (const Array *Home = Given.Homes.lookup(Sum))
    Arrays.insert(Home);
}

void Reordering::add(llvm::ArrayRef<Reduction> Sums, const Facts &Given) {
  for (const Reduction &Sum : Sums)
    if (Sum.rounds())
      add(Sum.Variable, Given);
}

void Reordering::add(const Reordering &More) {
  Vars.set_union(More.Vars);
  Arrays.set_union(More.Arrays);
}

} // namespace accc::schedule
