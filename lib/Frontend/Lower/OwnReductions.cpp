//===- OwnReductions.cpp - The reduction clause of a construct ------------===//
//
//   #pragma acc serial reduction(+:s)          before = s; s = 0;
//   s = 1;                               =>    s = 1;
//                                              s = before + s;
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"
#include "Frontend/Lower/Roles.h"

#include <cmath>

using accc::ir::ReductionOp;

namespace accc::frontend::lowering {

static ExprRef leastOf(ir::Type Ty) {
  if (ir::isFloat(Ty))
    return ir::floating(Ty, -HUGE_VAL);
  return ir::constant(Ty,
                      ir::isSigned(Ty) ? llvm::minIntN(8 * ir::sizeOf(Ty)) : 0);
}

static ExprRef identityOf(ReductionOp Operator, ir::Type Ty) {
  switch (Operator) {
  case ReductionOp::Mul:
  case ReductionOp::And:
    return ir::constant(Ty, 1);
  case ReductionOp::BitAnd:
    return ir::constant(Ty, -1);
  case ReductionOp::Max:
    return leastOf(Ty);
  case ReductionOp::Min:
    return ir::isFloat(Ty) ? ir::floating(Ty, HUGE_VAL)
                           : ir::constant(Ty, ~leastOf(Ty)->Int);
  default:
    return ir::constant(Ty, 0);
  }
}

Value Lowering::combine(ReductionOp Operator, const Value &A, const Value &B) {
  using enum ir::Op;
  ir::Type Ty = A.Real->Ty;
  if (A.Imag)
    return arithmetic(Operator == ReductionOp::Mul ? BO_Mul : BO_Add, A, {}, B,
                      {});
  if (Operator == ReductionOp::And || Operator == ReductionOp::Or)
    return {ir::cast(Ty, ir::binary(Operator == ReductionOp::And ? And : Or,
                                    truthOf(A.Real), truthOf(B.Real)))};
  static const std::map<ReductionOp, ir::Op> Kinds = {
      {ReductionOp::Add, Add},       {ReductionOp::Mul, Mul},
      {ReductionOp::Min, Min},       {ReductionOp::Max, Max},
      {ReductionOp::BitAnd, BitAnd}, {ReductionOp::BitOr, BitOr},
      {ReductionOp::BitXor, BitXor}};
  ir::Type In = ir::sizeOf(Ty) < 4 ? ir::Type::I32 : Ty;
  return {convert(Ty, ir::binary(Kinds.at(Operator), ir::cast(In, A.Real),
                                 ir::cast(In, B.Real)))};
}

/// Visits the numbers of \p Count objects at \p A, with their likes at \p B.
void Lowering::forEachPair(const Place &A, const Place &B, const ExprRef &Count,
                           PairVisitor Visit) {
  if (Count)
    return forEachIndex(Count, [&](const ExprRef &Index) {
      forEachPair({A.Ty, advance(A.Address, Index, A.Ty), A.Name},
                  {B.Ty, advance(B.Address, Index, B.Ty), B.Name}, nullptr,
                  Visit);
    });
  if (A.Ty->isArrayType()) {
    QualType Element = Context.getBaseElementType(A.Ty);
    return forEachPair({Element, A.Address, A.Name},
                       {Element, B.Address, B.Name},
                       sizeOf(A.Ty) / sizeOf(Element), Visit);
  }
  const RecordDecl *Record = A.Ty->getAsRecordDecl();
  if (!Record)
    return Visit(A, B);
  for (const FieldDecl *Member : Record->fields())
    forEachPair(field(A, Member), field(B, Member), nullptr, Visit);
}

/// Emits \p Gang with \p Item at the identity of \p Operator, and then combines
/// its result with the value from before.
void Lowering::reduceAround(ReductionOp Operator, const Section &Item,
                            Action Gang) {
  const Expr *Base = Item.Base.Value->IgnoreParenImpCasts();
  Place Own = Base->getType()->isPointerType()
                  ? Place{Base->getType()->getPointeeType(), scalar(Base),
                          Item.Base.Text}
                  : place(Base);
  ExprRef Count;
  if (!Item.Ranges.empty()) {
    const Range &Extent = Item.Ranges.front();
    ExprRef First = bound(Extent.First), Bytes = sizeOf(Own.Ty);
    if (const ArrayType *Array = Context.getAsArrayType(Base->getType()))
      Own.Ty = Array->getElementType();
    Count = !Extent.Second.Value ? Bytes / sizeOf(Own.Ty) - First
            : Site.Compute.Pragma.InclusiveRanges
                ? bound(Extent.Second) - First + 1
                : bound(Extent.Second);
    Own.Address = advance(Own.Address, First, Own.Ty);
  }
  if (Own.Address)
    Own.Address = Out.stable(Own.Address);
  Place Before = {
      Own.Ty,
      Out.allocate("before", Count ? Count * sizeOf(Own.Ty) : sizeOf(Own.Ty),
                   bytesOf(Context, Context.getBaseElementType(Own.Ty))),
      "before"};
  forEachPair(Own, Before, Count, [&](const Place &Now, const Place &Saved) {
    Value Old = read(Now);
    write(Saved, Old);
    write(Now, {identityOf(Operator, Old.Real->Ty),
                Old.Imag ? ir::constant(Old.Imag->Ty, 0) : nullptr});
  });
  Gang();
  forEachPair(Own, Before, Count, [&](const Place &Now, const Place &Saved) {
    write(Now, stable(combine(Operator, read(Saved), read(Now))));
  });
}

/// Emits \p Gang inside the reductions of the construct itself.
void Lowering::withOwnReductions(Action Gang) {
  std::function<void()> Whole = Gang;
  for (const Clause &C : Site.Compute.Pragma.Clauses)
    for (const Section &Item : C.Sections)
      if (startsAtIdentity(Site, C, Item))
        Whole = [&, Inner = std::move(Whole)] {
          reduceAround(*C.Operator, Item, Inner);
        };
  Whole();
}

} // namespace accc::frontend::lowering
