//===- Divisors.cpp - Divisions that the source would skip ----------------===//

#include "Schedule/Divisors.h"

#include "Analysis/Shields.h"
#include "IR/Build.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool isPositive(const ExprRef &E) {
  if (E->Kind == Op::Cast)
    return widens(E->Ops[0]->Ty, E->Ty) && isPositive(E->Ops[0]);
  if (E->Kind == Op::Max)
    return isSigned(E->Ty) && llvm::any_of(E->Ops, isPositive);
  return asInt(E) > 0;
}

ExprRef guardDivisor(const ExprRef &E) {
  if (!mayDivideBadly(*E) || isPositive(E->Ops[1]))
    return E;
  ExprRef Zero = constant(E->Ty, 0);
  ExprRef Faults = eq(E->Ops[1], Zero);
  if (isSigned(E->Ty))
    Faults = either(
        Faults,
        both(eq(E->Ops[1], constant(E->Ty, -1)),
             eq(E->Ops[0],
                constant(E->Ty, sizeOf(E->Ty) == 8 ? INT64_MIN : INT32_MIN))));
  return select(Faults, Zero, E);
}

bool guardShieldedDivisors(Body &List) {
  bool Changed = false;
  for (Stmt &S : List) {
    if (!shieldsDivision(S)) {
      for (Body *Inner : bodiesOf(S))
        Changed |= guardShieldedDivisors(*Inner);
      continue;
    }
    Body Alone = {std::move(S)};
    rewrite(Alone, guardDivisor);
    S = std::move(Alone[0]);
    Changed = true;
  }
  return Changed;
}

bool guardDivisors(Plan &Result) {
  bool Changed = false;
  auto Guard = [&](const ExprRef &E) {
    ExprRef Guarded = guardDivisor(E);
    Changed |= Guarded != E;
    return Guarded;
  };
  for (Body *List :
       {&Result.Prologue, &Result.Replay, &Result.Gpu.Host, &Result.Cpu.Host})
    rewrite(*List, Guard);
  for (Transfer &T : Result.Transfers)
    for (ExprRef *Flag : {&T.Overwritten, &T.Gapless})
      *Flag = rewrite(*Flag, Guard);
  for (ExprRef *Estimate :
       {&Result.ParallelWork, &Result.SerialWork, &Result.Launches,
        &Result.ThreadsWork, &Result.OneThreadWork, &Result.LeastSearchWork})
    if (*Estimate)
      *Estimate = rewrite(*Estimate, Guard);
  return Changed;
}

} // namespace accc::schedule
