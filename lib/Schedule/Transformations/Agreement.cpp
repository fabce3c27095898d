//===- Agreement.cpp - Stores that meet, but with one value ---------------===//

#include "Schedule/Transformations/Agreement.h"

#include "Analysis/Liveness.h"
#include "Analysis/Slice.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool storesTo(const Stmt &S, const ArraySet &Arrays) {
  return S.is<Store>() && Arrays.contains(S.as<Store>()->Place->Memory);
}

void dropStores(Body &List, const ArraySet &Arrays) {
  eraseStmts(List, [&](const Stmt &S) { return storesTo(S, Arrays); });
}

ExprRef storeAhead(Builder &Out, const Stmt &Loop, const ArraySet &Arrays) {
  // An error branch may be what keeps a subscript in range.
  Body Stores = withoutLines(sliceFor(Loop, {}, [&](const Stmt &S) {
    return storesTo(S, Arrays) || S.is<Trap>();
  }));
  ArraySet Stale = arraysWritten(Loop);
  Stale.set_subtract(Arrays);
  if (llvm::set_intersects(arraysUsed(Stores), Stale) ||
      llvm::set_intersects(exposedIn(Loop), varsWritten(Stores)))
    return nullptr;
  Stores.front().Where = Loop.Where;
  Stores.front().as<For>()->Hints = {};

  const Var *Differ = Out.variable("stores_differ", i32(0));
  Body Compares = Stores;
  replaceStmts(Compares, [&](Stmt &S) {
    if (const auto *Write = S.as<Store>()) {
      ExprRef Differs = ne(toWord(Write->Place), toWord(Write->Value));
      S.Node = Assign{Differ, maxOf(use(Differ), cast(Type::I32, Differs))};
    }
    return Body{std::move(S)};
  });
  // Any order will do, since the comparison follows.
  Stores.front().as<For>()->Hints.Independent = true;
  for (Body *Pass : {&Stores, &Compares}) {
    renewCounters(*Pass, Out.Names);
    Out.append(*Pass);
  }
  return eq(use(Differ), i32(0));
}

} // namespace accc::schedule
