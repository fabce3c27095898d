//===- Hazards.cpp - Where order shows in more than rounding --------------===//

#include "Analysis/Hazards.h"

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace accc::ir;

namespace accc::analysis {

std::optional<RunningUpdate> updateIn(const Stmt &S, const Var *Variable,
                                      const Array *Memory) {
  if (const auto *Write = S.as<Store>();
      Write && Memory && Write->Place->Memory == Memory)
    return RunningUpdate{Write->Place, Write->Value};
  if (const auto *Step = S.as<Atomic>();
      Step && Step->Value && Memory && Step->Place->Memory == Memory)
    return RunningUpdate{use(Step->Old), Step->Value};
  if (!Variable)
    return std::nullopt;
  if (const auto *Set = S.as<Assign>();
      Set && Set->Target == Variable && mentions(Set->Value, Variable))
    return RunningUpdate{use(Variable), Set->Value};
  // In a scan, other branches may test the running value too.
  if (const auto *Branch = S.as<If>();
      Branch && mentions(Branch->Condition, Variable) &&
      llvm::any_of(Branch->Then, [&](const Stmt &Part) {
        return varSetBy(Part) == Variable;
      }))
    return RunningUpdate{use(Variable), Branch->Condition};
  return std::nullopt;
}

/// \p E with a fused multiply and add taken apart.
static ExprRef unfused(const ExprRef &E) {
  return E->Callee == Intrinsic::Fma ? E->Ops[0] * E->Ops[1] + E->Ops[2] : E;
}

ExprRef foldOperands(const RunningUpdate &Running, Op Join,
                     const ExprRef &Neutral, ExprRewriter Measure) {
  auto Fold = [&](const ExprRef &Part) {
    return foldOperands({Running.Old, Part}, Join, Neutral, Measure);
  };
  ExprRef E = unfused(Running.Step);
  if (same(E, Running.Old))
    return Neutral;
  if (!holds(E, Running.Old))
    return Measure(E);
  if (E->Kind == Op::Select || E->Kind == Op::And) {
    // A comparison with the running value has the operand in it.
    if (holds(E->Ops[0], Running.Old))
      return Fold(E->Ops[0]);
    return select(E->Ops[0], Fold(E->Ops[1]),
                  E->Kind == Op::And ? Neutral : Fold(E->Ops[2]));
  }
  ExprRef Whole = Neutral;
  for (const ExprRef &Part : E->Ops)
    if (ExprRef Next = Fold(Part); !same(Next, Neutral))
      Whole = same(Whole, Neutral) ? Next : binary(Join, Whole, Next);
  return Whole;
}

ExprRef
rewriteOperands(const RunningUpdate &Running,
                llvm::function_ref<ExprRef(const ExprRef &, bool)> Change) {
  const ExprRef &E = Running.Step;
  if (same(E, Running.Old))
    return E;
  if (!holds(E, Running.Old))
    return Change(E, true);
  std::vector<ExprRef> Ops = E->Ops;
  bool IsLazy = eagerOperands(E).size() < Ops.size();
  if (IsLazy && holds(Ops[0], Running.Old))
    return E;
  // Of a fused product, one factor stands for the operand.
  for (ExprRef &Part :
       llvm::drop_begin(Ops, IsLazy || E->Callee == Intrinsic::Fma))
    Part =
        rewriteOperands({Running.Old, Part}, [&](auto &Operand, bool Always) {
          return Change(Operand, Always && !IsLazy);
        });
  return withOps(E, Ops);
}

namespace {

/// What the form of an operand tells of its value.
class Forms {
public:
  explicit Forms(Stmts List) {
    VarSet Exposed = exposedIn(List);
    forEachStmt(List, [&](const Stmt &S) {
      const Var *V = varSetBy(S);
      if (!V || Exposed.contains(V))
        return;
      auto [Entry, IsNew] = Values.try_emplace(V);
      Entry->second = IsNew && S.is<Assign>() ? S.as<Assign>()->Value : nullptr;
    });
  }

  /// Its sign bit is clear, unless it is a NaN.
  bool isPositive(const ExprRef &Value, unsigned Depth = 0) const {
    ExprRef E = resolved(Value, Depth);
    auto Positive = [&](const ExprRef &O) { return isPositive(O, Depth + 1); };
    if (!isFloat(E->Ty))
      return !isSigned(E->Ty);
    switch (E->Kind) {
    case Op::Float:
      return !std::signbit(E->Float);
    case Op::Mul:
      return same(E->Ops[0], E->Ops[1]) || llvm::all_of(E->Ops, Positive);
    case Op::Cast:
    case Op::Add:
    case Op::Div:
    case Op::Min:
    case Op::Max:
    case Op::Select:
      return llvm::all_of(E->Ops, Positive);
    default:
      return has(E->Callee, trait::NeverNegative) ||
             (has(E->Callee, trait::KeepsPositive) &&
              llvm::all_of(E->Ops, Positive));
    }
  }

  bool isConvertedInteger(const ExprRef &Value) const {
    ExprRef E = resolved(Value, 0);
    return E->Kind == Op::Cast && !isFloat(E->Ops[0]->Ty);
  }

  /// If it is finite, it is below 2 to this power.
  int exponentOf(const ExprRef &Value, unsigned Depth = 0) const {
    ExprRef E = resolved(Value, Depth);
    if (!isFloat(E->Ty))
      return 8 * static_cast<int>(sizeOf(E->Ty));
    auto Of = [&](size_t I) { return exponentOf(E->Ops[I], Depth + 1); };
    int Most = E->Ty == Type::F32 ? 128 : 1024;
    if (E->Kind == Op::Float)
      return std::isnormal(E->Float) ? std::ilogb(E->Float) + 1 : 0;
    if (E->Callee == Intrinsic::Sin || E->Callee == Intrinsic::Cos)
      return 1;
    if (E->Kind == Op::Cast || E->Kind == Op::Neg ||
        E->Callee == Intrinsic::Fabs)
      return std::min(Most, Of(0));
    if (E->Kind == Op::Mul)
      return std::min(Most, Of(0) + Of(1));
    if (E->Kind == Op::Add || E->Kind == Op::Sub)
      return std::min(Most, std::max(Of(0), Of(1)) + 1);
    return E->Kind == Op::Select ? std::max(Of(1), Of(2)) : Most;
  }

private:
  /// Each variable that is followed may double the work.
  ExprRef resolved(const ExprRef &E, unsigned Depth) const {
    constexpr unsigned MaxDepth = 8;
    ExprRef Value = Depth < MaxDepth ? Values.lookup(E->Variable) : nullptr;
    return Value ? resolved(Value, Depth + 1) : E;
  }

  /// Of the variables that one statement sets, before any use.
  llvm::DenseMap<const Var *, ExprRef> Values;
};

} // namespace

/// Adds what follows from the way that \p Running spells an extreme.
static void addSpelling(const RunningUpdate &Running, Hazards &Found) {
  forEachNode(Running.Step, [&](const ExprRef &E) {
    auto Runs = [&](size_t I) { return holds(E->Ops[I], Running.Old); };
    bool KeepsIfBetter =
        E->Kind == Op::Select
            ? Runs(0) && Runs(1)
            : (E->Kind == Op::Min || E->Kind == Op::Max) && Runs(1);
    Found.NaN |= KeepsIfBetter;
    Found.LaterZero |=
        KeepsIfBetter || (E->Kind == Op::Le && holds(E, Running.Old));
  });
}

Hazards hazardsOf(Stmts List, Update Step, const Var *Variable,
                  const Array *Memory) {
  Hazards Found;
  // C leaves open which zero fmin and fmax give.
  if (Step.SkipsNaN || (Variable && !isFloat(Variable->Ty)))
    return Found;
  bool IsExtreme =
      Step.Operator == ReductionOp::Min || Step.Operator == ReductionOp::Max;
  Forms Known(List);
  bool MayFall = false;
  forEachStmt(List, [&](const Stmt &S) {
    std::optional<RunningUpdate> Running = updateIn(S, Variable, Memory);
    if (!Running || !isFloat(Running->Old->Ty))
      return;
    if (IsExtreme)
      addSpelling(*Running, Found);
    Found.Range |= Step.Operator == ReductionOp::Mul;
    forEachNode(Running->Step, [&](const ExprRef &E) {
      MayFall |= E->Kind == Op::Sub && holds(E, Running->Old);
    });
    foldOperands(*Running, Op::Or, boolean(false), [&](const ExprRef &Operand) {
      bool Positive = Known.isPositive(Operand);
      MayFall |= !Positive;
      Found.NegativeZero |=
          IsExtreme && !Positive && !Known.isConvertedInteger(Operand);
      Found.HugeTerms |=
          Step.Operator == ReductionOp::Add &&
          Known.exponentOf(Operand) > hugeExponent(Running->Old->Ty);
      return boolean(false);
    });
  });
  if (Memory)
    Found.LaterZero = false;
  else if (!MayFall)
    Found.HugeStart = std::exchange(Found.HugeTerms, false);
  return Found;
}

Hazards hazardsOf(Stmts List, const Reduction &R) {
  return R.Riders.empty() ? hazardsOf(List, R.Step, R.Variable) : Hazards();
}

} // namespace accc::analysis
