//===- Verify.cpp - Checking that an outline or a plan is well formed -----===//

#include "IR/Verify.h"

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "Schedule/Draft.h"
#include "Schedule/Schedule.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

namespace {

class DraftVerifier {
public:
  std::string Fault;

  void checkOutline(const Outline &Cut) {
    checkTypes(Cut.Stmts);
    llvm::DenseSet<const Nest *> Seen;
    forEachStmt(Cut.Stmts, [&](const Stmt &S) {
      if (const Nest *N = Cut.kernelAt(S)) {
        require(Seen.insert(N).second, "a kernel stands in two places");
        checkNest(*N);
      }
    });
    require(Seen.size() == Cut.Kernels.size(), "a kernel stands nowhere");
  }

  void checkPlan(const Plan &Result) {
    checkTypes(Result.Prologue);
    for (const Program *Each : {&Result.Gpu, &Result.Cpu})
      checkProgram(*Each);
    if (Result.Transfers.empty())
      return;
    ArraySet Moved;
    for (const Transfer &T : Result.Transfers)
      require(Moved.insert(T.Memory),
              "'" + T.Memory->Name + "' is transferred twice");
    for (const Kernel &K :
         llvm::concat<const Kernel>(Result.Gpu.Kernels, Result.Cpu.Kernels))
      for (const Array *Memory : K.Arrays)
        require(Memory->Kind != Storage::Host || Moved.contains(Memory),
                "'" + Memory->Name + "' is not transferred");
  }

private:
  void require(bool Holds, const std::string &Otherwise) {
    if (!Holds && Fault.empty())
      Fault = Otherwise;
  }

  /// Types and labels. A variable may be declared in another list.
  void checkTypes(Stmts List) {
    Region Alone;
    Alone.Stmts = List.vec();
    std::string Found = ir::verify(Alone, /*CheckScopes=*/false);
    require(Found.empty(), Found);
  }

  void checkNest(const Nest &N) {
    require(!N.Source.empty(), "a kernel is empty");
    checkTypes(N.Point);
    VarSet Written = varsWritten(N.Point);
    for (const Dim &D : N.Band) {
      require(D.Extent && D.Extent->Ty == Type::I64,
              "a parallel loop has no extent");
      require(!Written.contains(D.Counter),
              "a point changes its counter '" + D.Counter->Name + "'");
    }
    for (const Var *Counter : llvm::make_first_range(N.TeamLoops))
      require(Written.contains(Counter), "a team loop is not in its kernel");
  }

  void checkKernel(const Kernel &K) {
    checkTypes(K.Stmts);
    require(!contains<Trap>(K.Stmts),
            "a kernel does not catch its error branch");
    for (const Var *V : exposedIn(K.Stmts))
      require(llvm::is_contained(K.Scalars, V),
              "a kernel is not given '" + V->Name + "'");
    ArraySet Own = arraysDeclared(K.Stmts);
    for (const Array *Memory : arraysUsed(K.Stmts))
      require(Own.contains(Memory) || isEmbedded(Memory) ||
                  llvm::is_contained(K.Arrays, Memory),
              "a kernel is not given '" + Memory->Name + "'");
  }

  void checkProgram(const Program &Whole) {
    checkTypes(Whole.Host);
    for (const Kernel &K : Whole.Kernels)
      checkKernel(K);
    forEachStmt(Whole.Host, [&](const Stmt &S) {
      if (const Effect *Launch = asEffect(S, Intrinsic::Launch))
        require(static_cast<size_t>(asInt(Launch->Args[0]).value_or(-1)) <
                    Whole.Kernels.size(),
                "a launch names no kernel");
    });
  }
};

} // namespace

std::string verify(const Draft &D) {
  if (D.Latest == Product::Region)
    return ir::verify(D.P.R);
  DraftVerifier Verifier;
  if (D.Latest == Product::Outline)
    Verifier.checkOutline(D.Cut);
  else
    Verifier.checkPlan(D.Result);
  return Verifier.Fault;
}

} // namespace accc::schedule
