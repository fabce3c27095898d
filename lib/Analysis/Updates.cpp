//===- Updates.cpp - Steps that may be taken in any order -----------------===//

#include "Analysis/Updates.h"

#include "IR/Build.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::analysis {

namespace {
struct OperatorRow {
  ReductionOp Operator;
  Op Kind;
  const char *Name;
};
} // namespace

constexpr OperatorRow Operators[] = {
    {ReductionOp::Add, Op::Add, "Sum"},
    {ReductionOp::Mul, Op::Mul, "Product"},
    {ReductionOp::Min, Op::Min, "Min"},
    {ReductionOp::Max, Op::Max, "Max"},
    {ReductionOp::BitAnd, Op::BitAnd, "Bitwise and"},
    {ReductionOp::BitOr, Op::BitOr, "Bitwise or"},
    {ReductionOp::BitXor, Op::BitXor, "Bitwise xor"},
    {ReductionOp::And, Op::And, "Logical and"},
    {ReductionOp::Or, Op::Or, "Logical or"}};

static const OperatorRow &rowOf(ReductionOp Operator) {
  return *llvm::find_if(Operators,
                        [&](auto &Row) { return Row.Operator == Operator; });
}

const char *Update::name() const { return rowOf(Operator).Name; }

bool Update::rounds(Type Ty) const {
  return isFloat(Ty) &&
         (Operator == ReductionOp::Add || Operator == ReductionOp::Mul);
}

ExprRef bitsOf(const ExprRef &E) {
  return isFloat(E->Ty) ? bitcast(E->Ty == Type::F32 ? Type::U32 : Type::U64, E)
                        : E;
}

ExprRef Update::apply(const ExprRef &A, const ExprRef &B) const {
  Type Ty = A->Ty;
  if (SkipsNaN)
    return call(
        Ty, Operator == ReductionOp::Min ? Intrinsic::Fmin : Intrinsic::Fmax,
        {A, B});
  Op Kind = rowOf(Operator).Kind;
  if (Kind == Op::And || Kind == Op::Or) {
    ExprRef Truth =
        cast(Ty, binary(Kind, cast(Type::Bool, A), cast(Type::Bool, B)));
    // A start such as 7 stays what it is until an update has run.
    return Ty == Type::Bool ? Truth
                            : select(eq(bitsOf(A), bitsOf(B)), A, Truth);
  }
  Type In = Ty;
  if (!isFloat(Ty) && Kind != Op::Min && Kind != Op::Max)
    // Partial results may overflow where the source's order does not.
    In = sizeOf(Ty) == 8 ? Type::U64 : Type::U32;
  return cast(Ty, binary(Kind, cast(In, A), cast(In, B)));
}

ExprRef Update::identity(Type Ty) const {
  if (Operator == ReductionOp::Mul)
    return constant(Ty, 1);
  if (Operator == ReductionOp::Add && isFloat(Ty))
    return floating(Ty, -0.0);
  if (Operator == ReductionOp::Add || Operator == ReductionOp::BitXor)
    return constant(Ty, 0);
  return nullptr;
}

bool holds(const ExprRef &E, const ExprRef &Old) {
  return same(E, Old) ||
         llvm::any_of(E->Ops, [&](auto &O) { return holds(O, Old); });
}

/// \p E without the conversions that lose nothing of a \p Ty.
static ExprRef bare(ExprRef E, Type Ty) {
  auto Roomy = [&](Type Other) {
    return isFloat(Other) == isFloat(Ty) && sizeOf(Other) >= sizeOf(Ty) &&
           (Other != Type::Bool || Ty == Type::Bool);
  };
  while (E->Kind == Op::Cast && Roomy(E->Ty) && Roomy(E->Ops[0]->Ty))
    E = E->Ops[0];
  return E;
}

/// \p E without conversions and `!= 0`, where only its truth matters.
static ExprRef bareTruth(ExprRef E) {
  for (;;) {
    bool Tests =
        E->Kind == Op::Ne && same(E->Ops[1], constant(E->Ops[1]->Ty, 0));
    bool Converts =
        E->Kind == Op::Cast &&
        (E->Ty == Type::Bool || E->Ops[0]->Ty == Type::Bool ||
         (!isFloat(E->Ops[0]->Ty) && sizeOf(E->Ty) > sizeOf(E->Ops[0]->Ty)));
    if (!Tests && !Converts)
      return E;
    E = E->Ops[0];
  }
}

/// Whether \p E is \p Old joined to other values by \p Kind alone.
static bool isChain(const ExprRef &Whole, const ExprRef &Old, Op Kind) {
  bool Logical = Kind == Op::And || Kind == Op::Or;
  ExprRef E = Logical ? bareTruth(Whole) : bare(Whole, Old->Ty);
  if (same(E, Old))
    return true;
  if (E->Kind == Op::Select && !holds(E->Ops[0], Old))
    return isChain(E->Ops[1], Old, Kind) && isChain(E->Ops[2], Old, Kind);
  if (Kind == Op::Add && E->Callee == Intrinsic::Fma)
    return !holds(E->Ops[0], Old) && !holds(E->Ops[1], Old) &&
           isChain(E->Ops[2], Old, Kind);
  bool Subtracts = Kind == Op::Add && E->Kind == Op::Sub;
  if (E->Kind != Kind && !Subtracts)
    return false;
  if (!holds(E->Ops[1], Old))
    return isChain(E->Ops[0], Old, Kind);
  return !Subtracts && !holds(E->Ops[0], Old) && isChain(E->Ops[1], Old, Kind);
}

/// \p E without the conversions that keep every value, and so their order.
static ExprRef unwidened(ExprRef E) {
  while (E->Kind == Op::Cast) {
    Type From = E->Ops[0]->Ty;
    if (isFloat(From) != isFloat(E->Ty) || sizeOf(From) >= sizeOf(E->Ty) ||
        (isSigned(From) && !isSigned(E->Ty)))
      break;
    E = E->Ops[0];
  }
  return E;
}

std::optional<Update> matchGuarded(const ExprRef &Condition, const ExprRef &New,
                                   const ExprRef &Old) {
  if (Condition->Kind == Op::And)
    for (unsigned Side : {0, 1})
      if (!holds(Condition->Ops[Side], Old))
        return matchGuarded(Condition->Ops[1 - Side], New, Old);
  if ((Condition->Kind != Op::Lt && Condition->Kind != Op::Le) ||
      holds(New, Old))
    return std::nullopt;
  ExprRef Low = unwidened(Condition->Ops[0]),
          High = unwidened(Condition->Ops[1]);
  if (same(High, Old) && same(Low, unwidened(New)))
    return Update{ReductionOp::Min};
  if (same(Low, Old) && same(High, unwidened(New)))
    return Update{ReductionOp::Max};
  return std::nullopt;
}

static std::optional<Update> matchExtreme(const ExprRef &Value,
                                          const ExprRef &Old) {
  ExprRef E = unwidened(Value);
  // Rounding to the variable's own type keeps the order.
  if (E->Kind == Op::Cast && E->Ty == Old->Ty && isFloat(E->Ty) &&
      isFloat(E->Ops[0]->Ty))
    E = E->Ops[0];
  // Narrowing an integer does not, unless it came from that type.
  if (E->Kind == Op::Cast && E->Ty == Old->Ty &&
      llvm::all_of(llvm::ArrayRef(E->Ops[0]->Ops).take_back(2),
                   [&](auto &O) { return unwidened(O)->Ty == Old->Ty; }))
    E = E->Ops[0];
  auto IsOld = [&](const ExprRef &O) { return same(unwidened(O), Old); };
  if (E->Kind == Op::Select) {
    if (IsOld(E->Ops[2]))
      return holds(E->Ops[0], Old) ? matchGuarded(E->Ops[0], E->Ops[1], Old)
                                   : matchExtreme(E->Ops[1], Old);
    if (!IsOld(E->Ops[1]))
      return std::nullopt;
    if (!holds(E->Ops[0], Old))
      return matchExtreme(E->Ops[2], Old);
    const ExprRef &Keeps = E->Ops[0];
    if (Keeps->Kind != Op::Lt && Keeps->Kind != Op::Le)
      return std::nullopt;
    return matchGuarded(lt(Keeps->Ops[1], Keeps->Ops[0]), E->Ops[2], Old);
  }
  bool Least = E->Kind == Op::Min || E->Callee == Intrinsic::Fmin;
  if (!Least && E->Kind != Op::Max && E->Callee != Intrinsic::Fmax)
    return std::nullopt;
  Update Step = {Least ? ReductionOp::Min : ReductionOp::Max,
                 E->Kind == Op::Call};
  for (unsigned Side : {0, 1})
    if (!holds(E->Ops[1 - Side], Old) &&
        (IsOld(E->Ops[Side]) || matchExtreme(E->Ops[Side], Old) == Step))
      return Step;
  return std::nullopt;
}

std::optional<Update> matchUpdate(const ExprRef &Value, const ExprRef &Old) {
  if (std::optional<Update> Step = matchExtreme(Value, Old))
    return Step;
  for (const OperatorRow &Row : Operators) {
    if (Row.Kind == Op::Min || Row.Kind == Op::Max)
      continue;
    if (isChain(Value, Old, Row.Kind))
      return Update{Row.Operator};
    // C stores `flag | x` in a _Bool through a comparison with zero.
    if (Old->Ty == Type::Bool &&
        (Row.Kind == Op::BitOr || Row.Kind == Op::Mul) &&
        isChain(bareTruth(Value), Old, Row.Kind))
      return Update{Row.Kind == Op::Mul ? ReductionOp::And : ReductionOp::Or};
  }
  return std::nullopt;
}

} // namespace accc::analysis
