//===- Reductions.cpp - Scalars that iterations can share -----------------===//

#include "Analysis/Reductions.h"

#include "Analysis/Liveness.h"
#include "Analysis/Shields.h"
#include "IR/Build.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::analysis {

namespace {

/// Goes through all that a loop does with one variable.
class UseFinder {
public:
  explicit UseFinder(const Var *V) : Found{V, {}}, Old(use(V)) {}

  Reduction Found;
  bool Consistent = true;
  bool ReadElsewhere = false;
  unsigned Updates = 0;

  void list(Stmts List) {
    for (const Stmt &S : List) {
      if (guardedUpdate(S))
        continue;
      const auto *Set = S.as<Assign>();
      if (Set && Set->Target == Found.Variable) {
        note(matchUpdate(Set->Value, Old));
        continue;
      }
      Consistent &= varSetBy(S) != Found.Variable;
      for (const ExprRef &E : exprsOf(S))
        ReadElsewhere |= mentions(E, Found.Variable);
      for (const Body *Inner : bodiesOf(S))
        list(*Inner);
    }
  }

private:
  void note(std::optional<Update> Step) {
    Consistent &= Step && (!Updates || *Step == Found.Step);
    ++Updates;
    if (Step)
      Found.Step = *Step;
  }

  /// `if (x < least) { least = x; where = i; }`
  bool guardedUpdate(const Stmt &S) {
    const auto *Branch = S.as<If>();
    if (!Branch || !Branch->Else.empty() ||
        !mentions(Branch->Condition, Found.Variable))
      return false;
    std::optional<Update> Step;
    std::vector<const Var *> Riders;
    for (const Stmt &Inner : Branch->Then) {
      const auto *Set = Inner.as<Assign>();
      if (!Set || mentions(Set->Value, varsWritten(Branch->Then)))
        return false;
      if (Set->Target == Found.Variable)
        Step = matchGuarded(Branch->Condition, Set->Value, Old);
      else
        Riders.push_back(Set->Target);
    }
    if (!Step)
      return false;
    note(Step);
    llvm::append_range(Found.Riders, Riders);
    Found.LastWins = anyNode(Branch->Condition, [&](const Expr &Node) {
      return Node.Kind == Op::Le &&
             (holds(Node.Ops[0], Old) || holds(Node.Ops[1], Old));
    });
    return true;
  }

  ExprRef Old;
};

} // namespace

bool LoopScalars::needsOrder() const {
  return llvm::any_of(Reductions, [](auto &R) { return !R.Riders.empty(); });
}

LoopScalars scalarsOf(const For &Loop, const VarSet &LiveAfter,
                      bool ReorderFloats) {
  LoopScalars Result;
  VarSet Exposed = exposedIn(Loop.Stmts), Read = varsRead(Loop.Stmts), Riding;
  VarSet Written = varsWritten(Loop.Stmts);
  for (const Var *V : Written) {
    if (!Exposed.contains(V))
      continue;
    UseFinder Uses(V);
    Uses.list(Loop.Stmts);
    const Reduction &Found = Uses.Found;
    bool Asked = llvm::any_of(Loop.Hints.Reductions, [&](auto &Clause) {
      return Clause.Variable == V;
    });
    bool RidersFit = llvm::all_of(Found.Riders, [&](const Var *Rider) {
      return Uses.Updates == 1 && !Uses.ReadElsewhere &&
             !Read.contains(Rider) && assignmentsTo(Rider, Loop.Stmts) == 1;
    });
    auto Speculates = [&] {
      return !Asked && !Loop.Hints.Independent && !Found.Step.identity(V->Ty) &&
             shieldsIndirectRead(use(V), Loop.Stmts);
    };
    // The product of a stretch may overflow where no running value does.
    bool MayOverflow = Uses.ReadElsewhere && isFloat(V->Ty) &&
                       Found.Step.Operator == ReductionOp::Mul && !Asked;
    if (!Uses.Consistent || !RidersFit || Speculates() || MayOverflow ||
        (Found.Step.rounds(V->Ty) && !ReorderFloats && !Asked)) {
      Result.Carried.push_back(V);
      continue;
    }
    (Uses.ReadElsewhere ? Result.Scans : Result.Reductions).push_back(Found);
    Riding.insert_range(Found.Riders);
  }
  for (const Var *V : Written)
    if (!Exposed.contains(V) && !Riding.contains(V) && LiveAfter.contains(V))
      Result.Reductions.push_back({nullptr, {}, {V}});
  return Result;
}

bool startsAfresh(const For &Loop, const Var *V) {
  LoopScalars Scalars = scalarsOf(Loop, {}, true);
  return llvm::any_of(
      llvm::concat<Reduction>(Scalars.Reductions, Scalars.Scans),
      [&](const Reduction &R) { return R.Variable == V; });
}

std::optional<Update> onlyUpdates(Stmts List, const Array *Memory,
                                  std::vector<ExprRef> *Reads) {
  auto Count = [&](const ExprRef &E, const ExprRef &Except) {
    unsigned Uses = 0;
    forEachNode(E, [&](const ExprRef &N) {
      if (N->Memory != Memory || same(N, Except))
        return;
      if (Reads && !anyStmt(List, [&](const Stmt &S) {
            return same(placeWrittenBy(S), N);
          }))
        Reads->push_back(N);
      else
        ++Uses;
    });
    return Uses;
  };
  std::optional<Update> Found;
  std::optional<Type> Ty;
  bool Other = anyStmt(List, [&](const Stmt &S) {
    const auto *Write = S.as<Store>();
    if (!Write || Write->Place->Memory != Memory)
      return llvm::any_of(exprsOf(S),
                          [&](auto &E) { return Count(E, nullptr); });
    std::optional<Update> Step = matchUpdate(Write->Value, Write->Place);
    bool Fits = Step && Found.value_or(*Step) == *Step &&
                Ty.value_or(Write->Place->Ty) == Write->Place->Ty &&
                !Count(Write->Place, Write->Place) &&
                !Count(Write->Value, Write->Place) &&
                !shieldsIndirectRead(Write->Place, List);
    Found = Step;
    Ty = Write->Place->Ty;
    return !Fits;
  });
  return Other ? std::nullopt : Found;
}

} // namespace accc::analysis
