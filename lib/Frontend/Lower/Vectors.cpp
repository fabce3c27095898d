//===- Vectors.cpp - GNU C's vector types, lane by lane -------------------===//
//
// A vector is lowered as a small array. This also serves the intrinsics that
// Clang's headers write as plain vector code, and libraries built on them.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Formulas.h"
#include "Frontend/Lower/Lowering.h"

#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

static unsigned laneCountOf(QualType Ty) {
  return Ty->castAs<VectorType>()->getNumElements();
}

Place Lowering::lane(const Place &Vector, const ExprRef &Index) {
  QualType Element = Vector.Ty->castAs<VectorType>()->getElementType();
  return {Element, advance(addressOf(Vector), Index, Element), Vector.Name};
}

/// A scalar operand stands for itself in all \p Count lanes.
std::vector<ExprRef> Lowering::lanesOf(const Expr *E, unsigned Count) {
  if (!isVector(E->getType()))
    return std::vector(Count, Out.stable(scalar(E)));
  Place Vector = stable(emit(E)).At;
  std::vector<ExprRef> Lanes(laneCountOf(E->getType()));
  for (unsigned Index = 0; Index < Lanes.size(); ++Index)
    Lanes[Index] = Out.stable(read(lane(Vector, ir::i64(Index))).Real);
  return Lanes;
}

void Lowering::writeLanes(const Place &Vector, ArrayRef<ExprRef> Lanes) {
  for (unsigned Index = 0; Index < laneCountOf(Vector.Ty); ++Index) {
    Place Target = lane(Vector, ir::i64(Index));
    write(Target, convertTo(Target.Ty, {Index < Lanes.size() ? Lanes[Index]
                                                             : ir::i32(0)}));
  }
}

/// Narrow lanes are computed as ints, like narrow scalars.
static ExprRef widened(const ExprRef &Lane) {
  return ir::sizeOf(Lane->Ty) < 4 ? ir::cast(ir::Type::I32, Lane) : Lane;
}

Value Lowering::vectorOperator(const BinaryOperator *E, const ExprRef &Slot) {
  unsigned Count = laneCountOf(E->getType());
  BinaryOperatorKind Kind = E->getOpcode();
  std::vector<ExprRef> Left, Right;
  Place Target{E->getType(), Slot};
  if (E->isCompoundAssignmentOp()) {
    Kind = BinaryOperator::getOpForCompoundAssignment(Kind);
    Right = lanesOf(E->getRHS(), Count);
    Target = stable(emit(E->getLHS())).At;
    for (unsigned Index = 0; Index < Count; ++Index)
      Left.push_back(read(lane(Target, ir::i64(Index))).Real);
  } else {
    Left = lanesOf(E->getLHS(), Count);
    Right = lanesOf(E->getRHS(), Count);
  }
  for (auto [A, B] : llvm::zip(Left, Right)) {
    A = arithmetic(Kind, {widened(A)}, E->getType(), {B}, E->getType()).Real;
    if (E->isComparisonOp())
      A = ir::unary(ir::Op::Neg, ir::cast(ir::Type::I32, A));
  }
  writeLanes(Target, Left);
  if (Slot && Slot != Target.Address)
    copy({E->getType(), Slot}, Target);
  return {.At = Target};
}

/// The lanes of a call of a builtin such as __builtin_elementwise_sqrt.
std::vector<ExprRef> Lowering::vectorBuiltin(const CallExpr *E) {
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
    for (auto [Of, Lane] : llvm::zip(Operands, lanesOf(Arg, Count)))
      Of.push_back(Lane);
  std::vector<ExprRef> Lanes;
  Lanes.reserve(Count);
  for (const std::vector<ExprRef> &Of : Operands)
    Lanes.push_back(IsMin   ? ir::minOf(Of[1], Of[0])
                    : IsMax ? ir::maxOf(Of[1], Of[0])
                            : mathCall(*ir::findMathFunction(Name), Of));
  return Lanes;
}

/// Empty if \p E is not an operation on lanes.
std::vector<ExprRef> Lowering::computeLanes(const Expr *E) {
  unsigned Count = laneCountOf(E->getType());
  std::vector<ExprRef> Lanes;
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    for (const Expr *Init : List->inits())
      llvm::append_range(Lanes, lanesOf(Init, 1));
    Lanes.resize(Count, ir::i32(0));
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorExpr>(E);
             Shuffle && Shuffle->getNumSubExprs() > 2) {
    std::vector<ExprRef> Both = lanesOf(Shuffle->getExpr(0), Count);
    llvm::append_range(Both, lanesOf(Shuffle->getExpr(1), Count));
    for (unsigned Index = 0; Index < Count; ++Index)
      Lanes.push_back(Both[std::max<int64_t>(
          Shuffle->getShuffleMaskIdx(Index).getExtValue(), 0)]);
  } else if (const auto *Convert = dyn_cast<ConvertVectorExpr>(E)) {
    Lanes = lanesOf(Convert->getSrcExpr(), Count);
  } else if (const auto *Cast = dyn_cast<CastExpr>(E);
             Cast && Cast->getCastKind() == CK_VectorSplat) {
    Lanes = lanesOf(Cast->getSubExpr(), Count);
  } else if (const auto *Operator = dyn_cast<UnaryOperator>(E);
             Operator && Operator->isArithmeticOp() &&
             Operator->getOpcode() != UO_LNot) {
    Lanes = lanesOf(Operator->getSubExpr(), Count);
    for (ExprRef &Lane : Lanes)
      if (Operator->getOpcode() != UO_Plus)
        Lane = ir::unary(Operator->getOpcode() == UO_Not ? ir::Op::Complement
                                                         : ir::Op::Neg,
                         widened(Lane));
  } else if (const auto *Call = dyn_cast<CallExpr>(E);
             Call && Call->getBuiltinCallee()) {
    Lanes = vectorBuiltin(Call);
  }
  return Lanes;
}

/// Nothing if \p E treats its vector like any other aggregate.
std::optional<Value> Lowering::vectorExpression(const Expr *E,
                                                const ExprRef &Slot) {
  const auto *Operator = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const auto *Choice = dyn_cast<ConditionalOperator>(E);
  if ((Operator && Operator->isLogicalOp()) ||
      (Unary &&
       (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_LNot)) ||
      (Choice && Choice->getCond()->getType()->isVectorType()))
    return refuseExpression(E, Slot);
  if (Operator && Operator->getOpcode() != BO_Assign &&
      !Operator->isCommaOp() && !Operator->isPtrMemOp())
    return vectorOperator(Operator, Slot);
  std::vector<ExprRef> Lanes = Slot ? computeLanes(E) : std::vector<ExprRef>();
  if (Lanes.empty())
    return std::nullopt;
  writeLanes({E->getType(), Slot}, Lanes);
  return Value();
}

} // namespace accc::frontend::lowering
