//===- QuickEstimate.cpp - A region's work, without the runtime -----------===//

#include "Schedule/Launcher/QuickEstimate.h"

#include "IR/Build.h"
#include "IR/Walk.h"
#include "Schedule/Divisors.h"
#include "Schedule/Loops/Cost.h"
#include "Schedule/Summary.h"

using namespace accc::ir;

namespace accc::schedule {

/// Adds the variables that the source cannot have found \p E without.
static void addOperands(const ExprRef &E, VarSet &Into) {
  if (E->Variable)
    Into.insert(E->Variable);
  // The others may stand for tests, which the source makes one at a time.
  if (llvm::is_contained(
          {Op::Load, Op::Cast, Op::Neg, Op::Add, Op::Sub, Op::Mul, Op::Div},
          E->Kind) ||
      (E->Kind == Op::Max && asInt(E->Ops[1])))
    for (const ExprRef &Operand : E->Ops)
      addOperands(Operand, Into);
}

/// The inputs that every run of the source reads, for its first loop's bounds.
static VarSet surelyRead(const Region &R) {
  VarSet Sure;
  const auto First = llvm::find_if(R.Stmts, [](const Stmt &S) {
    return !S.is<Declare>() && !S.is<Assign>();
  });
  if (const For *Loop = First == R.Stmts.end() ? nullptr : First->as<For>()) {
    addOperands(Loop->Begin, Sure);
    addOperands(Loop->End, Sure);
  }
  for (const Input &In : llvm::reverse(R.Entry))
    if (Sure.contains(In.Target))
      addOperands(In.Value, Sure);
  return Sure;
}

static bool needsOnly(const ExprRef &E, const VarSet &Known) {
  return !anyNode(E, [&](const Expr &Node) {
    return Node.Memory || Node.Kind == Op::Call ||
           (Node.Variable && !Known.contains(Node.Variable));
  });
}

/// A pointer that the source does not follow may be wild.
static VarSet safeInputs(const Region &R) {
  VarSet Sure = surelyRead(R), Captured, Safe;
  for (const Input &In : R.Entry) {
    if (In.Value->Kind == Op::Capture)
      Captured.insert(In.Target);
    bool Follows = In.Value->Kind == Op::Load && !Sure.contains(In.Target);
    if (needsOnly(In.Value, Follows ? Captured : Safe))
      Safe.insert(In.Target);
  }
  return Safe;
}

/// \p E with a guess for each size and condition that needs more than \p Known.
static ExprRef withGuesses(const ExprRef &E, const VarSet &Known) {
  if (needsOnly(E, Known))
    return E;
  bool Combines =
      E->Ops.size() > 1 && isFloat(E->Ops[1]->Ty) && E->Kind != Op::Call;
  if (!Combines)
    return E->Ty == Type::Bool ? boolean(true) : constant(E->Ty, AssumedSize);
  std::vector<ExprRef> Operands;
  for (const ExprRef &Operand : E->Ops)
    Operands.push_back(withGuesses(Operand, Known));
  return withOps(E, std::move(Operands));
}

/// As in the launcher, the null page reads as zero.
static ExprRef guarded(const ExprRef &Value) {
  constexpr int64_t PageBytes = 4096;
  ExprRef Safe = rewrite(Value, guardDivisor);
  if (Safe->Kind != Op::Load)
    return Safe;
  return select(lt(cast(Type::I64, Safe->Ops[0]), i64(PageBytes)),
                constant(Safe->Ty, 0), Safe);
}

QuickEstimate estimateQuickly(const Region &R, const Plan &Planned) {
  QuickEstimate Quick = {{}, withGuesses(Planned.ParallelWork, safeInputs(R))};
  VarSet Needed;
  auto Need = [&](const ExprRef &E) {
    if (E->Variable)
      Needed.insert(E->Variable);
  };
  forEachNode(Quick.Work, Need);
  for (const Input &In : llvm::reverse(R.Entry))
    if (Needed.contains(In.Target)) {
      Quick.Reads.push_back({In.Target, guarded(In.Value)});
      forEachNode(In.Value, Need);
    }
  std::ranges::reverse(Quick.Reads);
  return Quick;
}

Prospect prospectOf(const Plan &Planned) {
  // As ACCC_LEAST_WORK, which tests the sizes that are not constant.
  constexpr double LeastWork = 256;
  // Whole counts are guessed, as `end - begin` is 0 with one size for both.
  auto Guess = [](const ExprRef &Work) {
    return evaluate(withGuesses(Work, {}), AssumedSize);
  };
  double Work = Guess(Planned.ParallelWork);
  if (Work < LeastWork)
    return Prospect::TooShort;
  return Work < LeastParallelism * Guess(Planned.SerialWork)
             ? Prospect::MostlyInOrder
             : Prospect::Worthwhile;
}

} // namespace accc::schedule
