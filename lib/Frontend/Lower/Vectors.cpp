//===- Vectors.cpp - GNU C's vector types, lane by lane -------------------===//
//
// A vector is lowered as a small array. This also serves the intrinsics that
// Clang's headers write as plain vector code, and libraries built on them.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Arithmetic.h"
#include "Frontend/Lower/Library/Formulas.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

static unsigned laneCountOf(QualType Ty) {
  return Ty->castAs<VectorType>()->getNumElements();
}

Place lane(Lowering &L, const Place &Vector, const ExprRef &Index) {
  QualType Element = Vector.Ty->castAs<VectorType>()->getElementType();
  return {Element, L.Mem.advance(L.Mem.addressOf(Vector), Index, Element),
          Vector.Name};
}

/// A scalar operand stands for itself in all \p Count lanes.
static std::vector<ExprRef> lanesOf(Lowering &L, const Expr *E,
                                    unsigned Count) {
  if (!isVector(E->getType()))
    return std::vector(Count, L.Out.stable(L.scalar(E)));
  Place Vector = L.Out.stable(L.emit(E)).At;
  std::vector<ExprRef> Lanes(laneCountOf(E->getType()));
  for (unsigned Index = 0; Index < Lanes.size(); ++Index)
    Lanes[Index] =
        L.Out.stable(L.Mem.read(lane(L, Vector, ir::i64(Index))).Real);
  return Lanes;
}

static void writeLanes(Lowering &L, const Place &Vector,
                       ArrayRef<ExprRef> Lanes) {
  for (unsigned Index = 0; Index < laneCountOf(Vector.Ty); ++Index) {
    Place Target = lane(L, Vector, ir::i64(Index));
    L.Mem.write(Target,
                convertTo(L.Context, Target.Ty,
                          {Index < Lanes.size() ? Lanes[Index] : ir::i32(0)}));
  }
}

/// Narrow lanes are computed as ints, like narrow scalars.
static ExprRef widened(const ExprRef &Lane) {
  return ir::sizeOf(Lane->Ty) < 4 ? ir::cast(ir::Type::I32, Lane) : Lane;
}

static Value vectorOperator(Lowering &L, const BinaryOperator *E,
                            const ExprRef &Slot) {
  unsigned Count = laneCountOf(E->getType());
  BinaryOperatorKind Kind = E->getOpcode();
  std::vector<ExprRef> Left, Right;
  Place Target{E->getType(), Slot};
  if (E->isCompoundAssignmentOp()) {
    Kind = BinaryOperator::getOpForCompoundAssignment(Kind);
    Right = lanesOf(L, E->getRHS(), Count);
    Target = L.Out.stable(L.emit(E->getLHS())).At;
    for (unsigned Index = 0; Index < Count; ++Index)
      Left.push_back(L.Mem.read(lane(L, Target, ir::i64(Index))).Real);
  } else {
    Left = lanesOf(L, E->getLHS(), Count);
    Right = lanesOf(L, E->getRHS(), Count);
  }
  for (auto [A, B] : llvm::zip(Left, Right)) {
    A = arithmetic(L, Kind, {widened(A)}, E->getType(), {B}, E->getType()).Real;
    if (E->isComparisonOp())
      A = ir::unary(ir::Op::Neg, ir::cast(ir::Type::I32, A));
  }
  writeLanes(L, Target, Left);
  if (Slot && Slot != Target.Address)
    L.Mem.copy({E->getType(), Slot}, Target);
  return {.At = Target};
}

/// The lanes of a call of a builtin such as __builtin_elementwise_sqrt.
static std::vector<ExprRef> vectorBuiltin(Lowering &L, const CallExpr *E) {
  StringRef Name = E->getDirectCallee()->getName();
  unsigned Count = laneCountOf(E->getType());
  bool OfFloats = E->getType()->hasFloatingRepresentation();
  bool IsMin = Name == "__builtin_ia32_minpd" || Name == "__builtin_ia32_minps";
  bool IsMax = Name == "__builtin_ia32_maxpd" || Name == "__builtin_ia32_maxps";
  if (!IsMin && !IsMax &&
      !(Name.consume_front("__builtin_elementwise_") && OfFloats &&
        ir::findMathFunction(Name)))
    return {};
  std::vector<std::vector<ExprRef>> Operands(Count);
  for (const Expr *Arg : E->arguments())
    for (auto [Of, Lane] : llvm::zip(Operands, lanesOf(L, Arg, Count)))
      Of.push_back(Lane);
  std::vector<ExprRef> Lanes;
  Lanes.reserve(Count);
  for (const std::vector<ExprRef> &Of : Operands)
    Lanes.push_back(IsMin   ? ir::minOf(Of[1], Of[0])
                    : IsMax ? ir::maxOf(Of[1], Of[0])
                            : mathCall(*ir::findMathFunction(Name), Of));
  return Lanes;
}

/// The shuffles of SSE and AVX that take a constant, which work within each 16
/// bytes.
static std::vector<ExprRef> shuffleBuiltin(Lowering &L, const CallExpr *E) {
  StringRef Name = E->getDirectCallee()->getName();
  Name.consume_back("256");
  if (!Name.consume_front("__builtin_ia32_") ||
      !llvm::is_contained({"shufpd", "shufps", "pshufd"}, Name))
    return {};
  unsigned Count = laneCountOf(E->getType()), Last = E->getNumArgs() - 1;
  uint64_t Mask =
      E->getArg(Last)->EvaluateKnownConstInt(L.Context).getZExtValue();
  std::vector<ExprRef> First = lanesOf(L, E->getArg(0), Count), Lanes;
  std::vector<ExprRef> Second =
      Last == 2 ? lanesOf(L, E->getArg(1), Count) : First;
  unsigned Group = Name == "shufpd" ? 2 : 4;
  for (unsigned Index = 0; Index < Count; ++Index) {
    unsigned Within = Index % Group;
    uint64_t Picked = Group == 2 ? Mask >> Index & 1 : Mask >> 2 * Within & 3;
    Lanes.push_back(
        (2 * Within < Group ? First : Second)[Index - Within + Picked]);
  }
  return Lanes;
}

/// Empty if \p E is not an operation on lanes.
static std::vector<ExprRef> computeLanes(Lowering &L, const Expr *E) {
  unsigned Count = laneCountOf(E->getType());
  std::vector<ExprRef> Lanes;
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    for (const Expr *Init : List->inits())
      llvm::append_range(Lanes, lanesOf(L, Init, 1));
    Lanes.resize(Count, ir::i32(0));
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorExpr>(E);
             Shuffle && Shuffle->getNumSubExprs() > 2) {
    std::vector<ExprRef> Both = lanesOf(L, Shuffle->getExpr(0), Count);
    llvm::append_range(Both, lanesOf(L, Shuffle->getExpr(1), Count));
    for (unsigned Index = 0; Index < Count; ++Index)
      Lanes.push_back(Both[std::max<int64_t>(
          Shuffle->getShuffleMaskIdx(Index).getExtValue(), 0)]);
  } else if (const auto *Convert = dyn_cast<ConvertVectorExpr>(E)) {
    Lanes = lanesOf(L, Convert->getSrcExpr(), Count);
  } else if (const auto *Cast = dyn_cast<CastExpr>(E);
             Cast && Cast->getCastKind() == CK_VectorSplat) {
    Lanes = lanesOf(L, Cast->getSubExpr(), Count);
  } else if (const auto *Operator = dyn_cast<UnaryOperator>(E);
             Operator && Operator->isArithmeticOp() &&
             Operator->getOpcode() != UO_LNot) {
    Lanes = lanesOf(L, Operator->getSubExpr(), Count);
    for (ExprRef &Lane : Lanes)
      if (Operator->getOpcode() != UO_Plus)
        Lane = ir::unary(Operator->getOpcode() == UO_Not ? ir::Op::Complement
                                                         : ir::Op::Neg,
                         widened(Lane));
  } else if (const auto *Call = dyn_cast<CallExpr>(E);
             Call && Call->getBuiltinCallee()) {
    Lanes = vectorBuiltin(L, Call);
    if (Lanes.empty())
      Lanes = shuffleBuiltin(L, Call);
  }
  return Lanes;
}

std::optional<Value> vectorExpression(Lowering &L, const Expr *E,
                                      const ExprRef &Slot) {
  const auto *Operator = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const auto *Choice = dyn_cast<ConditionalOperator>(E);
  if ((Operator && Operator->isLogicalOp()) ||
      (Unary &&
       (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_LNot)) ||
      (Choice && Choice->getCond()->getType()->isVectorType()))
    return L.Obstacles.refuseExpression(E, Slot);
  if (Operator && Operator->getOpcode() != BO_Assign &&
      !Operator->isCommaOp() && !Operator->isPtrMemOp())
    return vectorOperator(L, Operator, Slot);
  std::vector<ExprRef> Lanes =
      Slot ? computeLanes(L, E) : std::vector<ExprRef>();
  if (Lanes.empty())
    return std::nullopt;
  writeLanes(L, {E->getType(), Slot}, Lanes);
  return Value();
}

} // namespace accc::frontend::lowering
