//===- Increments.cpp - Updating a variable after its old value is used ---===//
//
//   t = k; k = k + 1; a[t] = x;   becomes   t = k; a[t] = x; k = k + 1;
//
// That is `a[k++] = x`, in which k can then be substituted for its copy.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"

namespace accc::norm {

/// Moves the update `List[I]` past the next statement that reads \p Copy, if
/// nothing is in the way.
static bool delayPastReader(Body &List, size_t I, const Var *Copy) {
  const Assign &Set = *List[I].as<Assign>();
  if (readsMemory(Set.Value) || !mentions(Set.Value, Set.Target))
    return false;
  for (size_t Next = I + 1; Next < List.size(); ++Next) {
    const Stmt &S = List[Next];
    if (!S.is<Store>() && !S.is<Assign>() && !S.is<Declare>())
      return false;
    VarSet Read = varsRead(S);
    if (Read.contains(Set.Target) || mentions(Set.Value, Changes(S).Vars))
      return false;
    if (Read.contains(Copy)) {
      std::rotate(&List[I], &List[I + 1], &List[Next] + 1);
      return true;
    }
  }
  return false;
}

static bool delayIncrements(Body &List) {
  bool Changed = false;
  llvm::DenseMap<const Var *, const Var *> CopyOf;
  for (size_t I = 0; I < List.size(); ++I) {
    for (Body *Inner : bodiesOf(List[I]))
      Changed |= delayIncrements(*Inner);
    if (const auto *Set = List[I].as<Assign>()) {
      if (asVar(Set->Value))
        CopyOf[asVar(Set->Value)] = Set->Target;
      if (const Var *Copy = CopyOf.lookup(Set->Target))
        Changed |= delayPastReader(List, I, Copy);
    }
    // With stale copies, two updates could overtake each other for ever.
    if (!CopyOf.empty())
      for (const Var *V : varsWritten(List[I]))
        CopyOf.erase(V);
  }
  return Changed;
}

bool delayIncrements(Context &C) { return delayIncrements(C.R.Stmts); }

} // namespace accc::norm
