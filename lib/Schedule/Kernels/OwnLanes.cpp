//===- OwnLanes.cpp - Extremes in a CPU's vector lanes --------------------===//

#include "Schedule/Kernels/OwnLanes.h"

#include "Schedule/Builder.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr int64_t LaneCount = 16;

bool needsOwnLanes(llvm::ArrayRef<Reduction> Reductions) {
  return llvm::any_of(Reductions, [](const Reduction &R) {
    return isFloat(R.Variable->Ty) && (R.Step.Operator == ReductionOp::Min ||
                                       R.Step.Operator == ReductionOp::Max);
  });
}

/// The iterations of \p Loop from \p First to \p End, which fill all lanes.
static void runInLanes(Builder &Out, const For &Loop,
                       llvm::ArrayRef<Reduction> Reductions,
                       const ExprRef &First, const ExprRef &End) {
  std::vector<const Array *> Lanes;
  std::vector<ExprRef> Starts;
  for (const Reduction &R : Reductions) {
    const Var *V = R.Variable;
    Starts.push_back(Out.let(V->Name + "_before", use(V)));
    Lanes.push_back(
        Out.array(V->Name + "_lanes", Storage::Private, V->Ty, LaneCount));
  }
  auto EachLane = [&](Builder::LoopBody Inside) -> For & {
    return Out.loop("lane", i32(0), i32(LaneCount), Inside);
  };
  auto EachValue = [&](const ExprRef &Lane, auto Action) {
    for (auto [R, Own] : llvm::zip(Reductions, Lanes))
      Action(R, element(Own, R.Variable->Ty, Lane));
  };
  EachLane([&](const ExprRef &Lane) {
    EachValue(Lane, [&](const Reduction &R, const ExprRef &Place) {
      ExprRef Identity = R.Step.identity(Place->Ty);
      Out.add(Store{Place, Identity ? Identity : use(R.Variable)});
    });
  });
  // A counter of another type would need a test for wrapping, and the scalar
  // loop behind that test would keep the lanes out of registers.
  Out.loop(
         "base", First, End,
         [&](const ExprRef &Base) {
           LoopHints &Hints =
               EachLane([&](const ExprRef &Lane) {
                 EachValue(Lane, [&](const Reduction &R, const ExprRef &Place) {
                   Out.add(Assign{R.Variable, Place});
                 });
                 Body Copy = Loop.Stmts;
                 ExprRef At =
                     Out.let(Loop.Counter->Name, Base + cast(Base->Ty, Lane));
                 substitute(Copy, {{Loop.Counter, At}});
                 Out.append(Copy);
                 EachValue(Lane, [&](const Reduction &R, const ExprRef &Place) {
                   Out.add(Store{Place, use(R.Variable)});
                 });
               }).Hints;
           Hints.Lanes = true;
           Hints.Unroll = 1;
         })
      .Step = constant(First->Ty, LaneCount);
  for (auto [R, Start] : llvm::zip(Reductions, Starts))
    Out.add(Assign{R.Variable, Start});
  EachLane([&](const ExprRef &Lane) {
    EachValue(Lane, [&](const Reduction &R, const ExprRef &Place) {
      Out.add(Assign{R.Variable, R.Step.apply(use(R.Variable), Place)});
    });
  });
}

void giveOwnLanes(Symbols &Names, Body &List) {
  replaceStmts(List, [&](Stmt &S) -> Body {
    auto *Loop = S.as<For>();
    if (!Loop || !Loop->Hints.Lanes)
      return {std::move(S)};
    LoopScalars Scalars = scalarsOf(*Loop, {}, true);
    if (Scalars.needsOrder() || !Scalars.Scans.empty() ||
        !Scalars.Carried.empty() || leaves(Loop->Stmts) ||
        !needsOwnLanes(Scalars.Reductions))
      return {std::move(S)};
    Builder Out(Names);
    ExprRef First = Out.let("first", Loop->Begin);
    ExprRef Steps = Out.let(
        "steps", passesBetween(wide(First), wide(Loop->End)) / LaneCount);
    Loop->Begin =
        Out.let("rest", cast(First->Ty, wide(First) + Steps * LaneCount));
    Out.when(lt(i64(0), Steps), [&] {
      runInLanes(Out, *Loop, Scalars.Reductions, First, Loop->Begin);
    });
    Loop->Hints.Lanes = false;
    Out.append(S);
    return Out.take();
  });
}

} // namespace accc::schedule
