//===- WorkCounts.cpp - Tasks that count their operations -----------------===//

#include "Schedule/WorkCounts.h"

#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "Schedule/Builder.h"
#include "Schedule/Frames.h"
#include "Schedule/Loops/Cost.h"

#include <cmath>

using namespace accc::ir;

namespace accc::schedule {

/// Beyond that of any load: it is tested, and seldom in the nearest cache.
constexpr double WorkOfLink = 4;

/// Of \p List, which has no loop. Half of all tests are taken to hold.
static double operationsIn(Stmts List) {
  double Count = 0;
  for (const Stmt &S : List) {
    for (const ExprRef &E : exprsOf(S)) {
      Count += workOf(E);
      forEachNode(E, [&](const ExprRef &Node) {
        if (Node->Memory && Node->Memory->Kind == Storage::Linked)
          Count += WorkOfLink;
      });
    }
    for (const Body *Inner : bodiesOf(S))
      Count += operationsIn(*Inner) * (S.is<If>() ? 0.5 : 1);
  }
  return Count;
}

static void countIn(Body &List, const Var *Work, bool InRecursion) {
  // A branch with fewer is not worth an addition of its own.
  constexpr double FewOperations = 40;
  auto Add = [&](const ExprRef &Count) {
    return Stmt{Assign{Work, use(Work) + Count}};
  };
  double Own = 0;
  Body Counted;
  for (Stmt &S : List) {
    auto *Loop = S.as<For>();
    if (!anyStmt(S, isLoop) &&
        (bodiesOf(S).empty() || operationsIn(S) < FewOperations)) {
      Own += operationsIn(S);
    } else if (Loop && !anyStmt(Loop->Stmts, isLoop) && !leaves(S) &&
               isSpeculatable(Loop->Begin) && isSpeculatable(Loop->End)) {
      Counted.push_back(Add(wide(passesBetween(Loop->Begin, Loop->End)) *
                            std::llround(operationsIn(Loop->Stmts) + 1)));
    } else {
      for (Body *Inner : bodiesOf(S))
        countIn(*Inner, Work, InRecursion || runsRecursion(S));
    }
    // It is looked at where a walk begins or descends, which is often enough.
    if (InRecursion ? depthTestedBy(S) != nullptr : S.is<While>())
      Counted.push_back({Effect{Intrinsic::MindBudget, {use(Work)}}});
    Counted.push_back(std::move(S));
  }
  if (Own > 0)
    Counted.insert(Counted.begin(), Add(i64(std::llround(Own) + 1)));
  List = std::move(Counted);
}

bool countWork(Region &R, Plan &Result) {
  if (!mayRunAgain(R.Stmts) || llvm::none_of(Result.Tasks, [](const Kernel &K) {
        return contains<While>(K.Stmts);
      }))
    return false;
  for (Kernel &K : Result.Tasks) {
    if (!K.Checks)
      continue;
    const Var *Work = R.Names.makeVar("operations", Type::I64);
    countIn(K.Stmts, Work, false);
    K.Stmts.insert(K.Stmts.begin(), {{Declare{Work}}, {Assign{Work, i64(0)}}});
    K.Stmts.push_back({Effect{Intrinsic::TellWork, {use(Work)}}});
  }
  return true;
}

} // namespace accc::schedule
