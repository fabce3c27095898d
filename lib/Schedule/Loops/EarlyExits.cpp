//===- EarlyExits.cpp - How long a loop runs that may stop early ----------===//

#include "Schedule/Loops/EarlyExits.h"

#include "IR/Build.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A large bound is more often a cap on the steps than their number.
constexpr double UsualSteps = 256;
/// Sweeps count for this share of their bound, unless that is beyond belief.
constexpr double ShareOfBound = 0.5, MostSweeps = 4096;

/// Whether each step of \p Loop runs a loop that is not known to be short.
static bool sweeps(const Stmt &Loop) {
  constexpr int64_t FewIterations = 32;
  return anyStmt(*bodiesOf(Loop).front(), [&](const Stmt &S) {
    const auto *Inner = S.as<For>();
    return Inner &&
           distance(Inner->End, Inner->Begin).value_or(FewIterations) >=
               FewIterations;
  });
}

/// Visits the statements of \p List that lie in no loop of its own.
static void forEachStep(Stmts List, llvm::function_ref<void(const Stmt &)> Do) {
  for (const Stmt &S : List) {
    if (isLoop(S))
      continue;
    Do(S);
    for (const Body *Inner : bodiesOf(S))
      forEachStep(*Inner, Do);
  }
}

/// The comparisons that may end \p Loop.
static std::vector<ExprRef> exitTestsOf(const Stmt &Loop) {
  std::vector<ExprRef> Tests;
  VarSet Flags;
  auto Add = [&](const ExprRef &Condition) {
    forEachNode(Condition, [&](const ExprRef &E) {
      if (E->Kind == Op::Lt || E->Kind == Op::Le || E->Kind == Op::Eq ||
          E->Kind == Op::Ne)
        Tests.push_back(E);
      else if (E->Variable)
        Flags.insert(E->Variable);
    });
  };
  if (const auto *Uncounted = Loop.as<While>())
    Add(Uncounted->Condition);
  Stmts Inside = *bodiesOf(Loop).front();
  forEachStep(Inside, [&](const Stmt &S) {
    if (S.is<If>() && leaves(S))
      Add(S.as<If>()->Condition);
  });
  // `a && b`, or a test of the user's, may have left its result in a flag.
  auto SetsFlag = [&](const Stmt &S) {
    const auto *Set = S.as<Assign>();
    return Set && Flags.contains(Set->Target) &&
           (Set->Target->Ty == Type::Bool || asInt(Set->Value));
  };
  forEachStep(Inside, [&](const Stmt &S) {
    if (SetsFlag(S))
      Add(S.as<Assign>()->Value);
    else if (const auto *Branch = S.as<If>();
             Branch && llvm::any_of(Branch->Then, SetsFlag))
      Add(Branch->Condition);
  });
  return Tests;
}

static bool converges(const Stmt &Loop) {
  return sweeps(Loop) && llvm::any_of(exitTestsOf(Loop), [](const ExprRef &E) {
           return isFloat(E->Ops[0]->Ty);
         });
}

ExprRef tripsBeforeLeaving(const Stmt &Loop, const ExprRef &Most) {
  ExprRef Likely = real(UsualSteps);
  if (converges(Loop))
    Likely = minOf(maxOf(Most * real(ShareOfBound), Likely), real(MostSweeps));
  return minOf(Most, Likely);
}

/// The bound of an integer that rises by 1 in each step, taken to start at 0.
static ExprRef boundOf(const Planner &P, const Stmt &Loop) {
  VarSet Counters;
  forEachStep(Loop.as<While>()->Stmts, [&](const Stmt &S) {
    const auto *Set = S.as<Assign>();
    if (Set && !isFloat(Set->Target->Ty) &&
        same(Set->Value, use(Set->Target) + 1))
      Counters.insert(Set->Target);
  });
  for (const ExprRef &Test : exitTestsOf(Loop))
    for (unsigned Side : {0, 1}) {
      const ExprRef &Bound = Test->Ops[1 - Side];
      ExprRef Count = Test->Ops[Side];
      while (Count->Kind == Op::Cast || Count->Kind == Op::Add)
        Count = Count->Ops[0];
      if (Counters.contains(asVar(Count)) && P.Known.isFixed(Bound) &&
          asInt(Bound).value_or(1) > 0)
        return maxOf(cast(Type::F64, Bound), real(0));
    }
  return nullptr;
}

ExprRef tripsOfWhile(const Planner &P, const Stmt &Loop) {
  if (!converges(Loop))
    return nullptr;
  ExprRef Most = boundOf(P, Loop);
  return Most ? tripsBeforeLeaving(Loop, Most) : real(UsualSteps);
}

} // namespace accc::schedule
