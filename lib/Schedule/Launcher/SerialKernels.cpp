//===- SerialKernels.cpp - The statements between kernels -----------------===//

#include "Schedule/Launcher/SerialKernels.h"

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr int64_t CellBytes = 8;

namespace {

class SerialKernelMaker {
public:
  SerialKernelMaker(Planner &P, Outline &Cut) : P(P), Cut(Cut) {}

  VarSet OnDevice;

  /// Adds to OnDevice; with \p Commit, also makes the kernels.
  void list(Body &List, const Position &At, bool Commit) {
    std::vector<Position> Positions = At.ofEach(List);
    Body Result;
    for (size_t I = 0; I < List.size(); ++I) {
      size_t First = I;
      if (const Nest *N = Cut.kernelAt(List[I])) {
        OnDevice.set_union(outputsOf(N->Source, N->At.Live));
        for (const auto *Group : {&N->Reductions, &N->Scans})
          for (const Reduction &R : *Group)
            if (R.Variable)
              OnDevice.insert(R.Variable);
      } else if (isControl(List[I])) {
        for (auto [Index, Inner] : llvm::enumerate(bodiesOf(List[I])))
          list(*Inner, Positions[I].into(List[I], Index), Commit);
      } else if (needsDevice(List[I])) {
        for (size_t Next = I + 1; Next < List.size() && canJoin(List[Next]);
             ++Next)
          if (needsDevice(List[Next]))
            I = Next;
        Stmts Run = Stmts(List).slice(First, I - First + 1);
        OnDevice.set_union(outputsOf(Run, Positions[I].Live));
        if (Commit)
          Result.push_back(kernelOf(Run, Positions[I]));
        continue;
      }
      if (Commit)
        Result.push_back(List[I]);
    }
    if (Commit)
      List = std::move(Result);
  }

private:
  bool isControl(const Stmt &S) const {
    return S.is<Trap>() || leaves(S) || anyStmt(S, [&](const Stmt &Part) {
             return Cut.kernelAt(Part) || asEffect(Part, Intrinsic::Decline);
           });
  }

  bool needsDevice(const Stmt &S) const {
    bool Needs = contains<Effect>(S) ||
                 (!S.is<Assign>() && llvm::any_of(varsWritten(S), [&](auto *V) {
                   return OnDevice.contains(V);
                 }));
    forEachNode(S, [&](const ExprRef &E) {
      Needs |= E->Kind == Op::Load || OnDevice.contains(E->Variable);
    });
    return Needs;
  }

  /// What the host can compute alone stays its own, for it may steer by it.
  bool canJoin(const Stmt &S) const {
    const auto *Fresh = S.as<Declare>();
    return !isControl(S) && (needsDevice(S) || (Fresh && Fresh->Variable) ||
                             OnDevice.contains(varSetBy(S)));
  }

  Stmt kernelOf(Stmts Run, const Position &At) {
    unsigned Label = P.R.Names.makeLabel();
    Nest N = {.Source = Run.vec(), .At = At};
    if (!N.Source.front().Where.Line)
      N.Source.front().Where = P.R.Where;
    Cut.Kernels.emplace(Label, std::move(N));
    return {Block{Label, Run.vec()}};
  }

  Planner &P;
  Outline &Cut;
};

} // namespace

Cells makeSerialKernels(Planner &P, Outline &Cut) {
  SerialKernelMaker Pass(P, Cut);
  for (size_t Before = SIZE_MAX; Before != Pass.OnDevice.size();) {
    Before = Pass.OnDevice.size();
    Pass.list(Cut.Stmts, P.top(), false);
  }
  Pass.list(Cut.Stmts, P.top(), true);

  Cells Scalars;
  if (Pass.OnDevice.empty())
    return Scalars;
  Array *Memory = P.R.Names.makeArray("scalars", Storage::Scratch);
  int64_t Bytes = 0;
  auto Next = [&](Type Ty) {
    return load(Ty, Memory, i64(std::exchange(Bytes, Bytes + CellBytes)));
  };
  for (const Var *V : Pass.OnDevice)
    Scalars.Places[V] = Next(V->Ty);
  Memory->Bytes = i64(Bytes);
  Scalars.Memory = Memory;
  return Scalars;
}

} // namespace accc::schedule
