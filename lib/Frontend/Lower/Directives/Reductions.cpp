//===- Reductions.cpp - The reduction clause ------------------------------===//
//
// On a loop, the clause becomes a hint. On a construct, it becomes code:
//
//   #pragma acc serial reduction(+:s)          before = s; s = 0;
//   s = 1;                               =>    s = 1;
//                                              s = before + s;
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Directives/Directives.h"

#include "Frontend/Lower/Arithmetic.h"
#include "Frontend/Lower/Core/Wide.h"
#include "Frontend/Lower/Variables/OwnReductions.h"

#include <cmath>

using accc::ir::ReductionOp;

namespace accc::frontend::lowering {

/// Its halves cannot be combined apart.
static QualType wideIntegerIn(QualType Ty) {
  while (Ty->isPointerType() || Ty->isArrayType())
    Ty = QualType(Ty->getPointeeOrArrayElementType(), 0);
  if (const RecordDecl *Record = Ty->getAsRecordDecl())
    for (const FieldDecl *Member : Record->fields())
      if (!Member->getType()->getBaseElementTypeUnsafe()->isPointerType())
        if (QualType Found = wideIntegerIn(Member->getType()); !Found.isNull())
          return Found;
  return isWideInteger(Ty) ? Ty : QualType();
}

void addReductions(Lowering &L, const Clause &Reduction, ir::LoopHints &Hints) {
  for (const Section &Item : Reduction.Sections) {
    if (!Item.Base.Value || !Reduction.Operator)
      continue;
    ir::ReductionClause Entry{*Reduction.Operator};
    auto AddAddress = [&](ExprRef Address) {
      Entry.Address = std::move(Address);
      Hints.Reductions.push_back(Entry);
    };
    const Expr *Base = Item.Base.Value->IgnoreParenImpCasts();
    if (QualType Wide = wideIntegerIn(Base->getType()); !Wide.isNull())
      L.Obstacles.refuseType(Wide);
    if (Base->getType()->isPointerType()) {
      AddAddress(L.scalar(Base));
      continue;
    }
    Place Object = L.place(Base);
    if (Object.Variable) {
      Entry.Variable = Object.Variable;
      Hints.Reductions.push_back(Entry);
    } else if (!Object.Address) {
      continue;
    } else if (Object.Ty->isArrayType()) {
      AddAddress(Object.Address);
    } else {
      // Only the leaves outside long arrays have offsets of their own.
      L.Out.collect([&] {
        L.Mem.forEachLeaf(
            Object.Ty, ir::i64(0), [&](const ExprRef &Offset, ir::Type) {
              AddAddress(Object.Address + ir::asInt(Offset).value_or(0));
            });
      });
    }
  }
}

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

static Value combine(Lowering &L, ReductionOp Operator, const Value &A,
                     const Value &B) {
  using enum ir::Op;
  ir::Type Ty = A.Real->Ty;
  if (A.Imag)
    return arithmetic(L, Operator == ReductionOp::Mul ? BO_Mul : BO_Add, A, {},
                      B, {});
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
static void
forEachPair(Lowering &L, const Place &A, const Place &B, const ExprRef &Count,
            llvm::function_ref<void(const Place &, const Place &)> Visit) {
  if (Count)
    return L.Out.forEachIndex(Count, [&](const ExprRef &Index) {
      forEachPair(L, {A.Ty, L.Mem.advance(A.Address, Index, A.Ty), A.Name},
                  {B.Ty, L.Mem.advance(B.Address, Index, B.Ty), B.Name},
                  nullptr, Visit);
    });
  if (A.Ty->isArrayType()) {
    QualType Element = L.Context.getBaseElementType(A.Ty);
    return forEachPair(L, {Element, A.Address, A.Name},
                       {Element, B.Address, B.Name},
                       L.Mem.sizeOf(A.Ty) / L.Mem.sizeOf(Element), Visit);
  }
  const RecordDecl *Record = A.Ty->getAsRecordDecl();
  if (!Record)
    return Visit(A, B);
  for (const FieldDecl *Member : Record->fields())
    forEachPair(L, L.Mem.field(A, Member), L.Mem.field(B, Member), nullptr,
                Visit);
}

/// Emits \p Gang with \p Item at the identity of \p Operator, and then combines
/// its result with the value from before.
static void reduceAround(Lowering &L, ReductionOp Operator, const Section &Item,
                         Action Gang) {
  const Expr *Base = Item.Base.Value->IgnoreParenImpCasts();
  Place Own = Base->getType()->isPointerType()
                  ? Place{Base->getType()->getPointeeType(), L.scalar(Base),
                          Item.Base.Text}
                  : L.place(Base);
  ExprRef Count;
  if (!Item.Ranges.empty()) {
    const Range &Extent = Item.Ranges.front();
    ExprRef First = firstOf(L, Extent), Bytes = L.Mem.sizeOf(Own.Ty);
    if (const ArrayType *Array = L.Context.getAsArrayType(Base->getType()))
      Own.Ty = Array->getElementType();
    Count = !Extent.Second.Value ? Bytes / L.Mem.sizeOf(Own.Ty) - First
                                 : lengthOf(L, Extent, First);
    Own.Address = L.Mem.advance(Own.Address, First, Own.Ty);
  }
  if (Own.Address)
    Own.Address = L.Out.stable(Own.Address);
  Place Before = {
      Own.Ty,
      L.Out.allocate(
          "before", Count ? Count * L.Mem.sizeOf(Own.Ty) : L.Mem.sizeOf(Own.Ty),
          bytesOf(L.Context, L.Context.getBaseElementType(Own.Ty))),
      "before"};
  forEachPair(L, Own, Before, Count, [&](const Place &Now, const Place &Saved) {
    Value Old = L.Mem.read(Now);
    L.Mem.write(Saved, Old);
    L.Mem.write(Now, {identityOf(Operator, Old.Real->Ty),
                      Old.Imag ? ir::constant(Old.Imag->Ty, 0) : nullptr});
  });
  Gang();
  forEachPair(L, Own, Before, Count, [&](const Place &Now, const Place &Saved) {
    L.Mem.write(Now, L.Out.stable(combine(L, Operator, L.Mem.read(Saved),
                                          L.Mem.read(Now))));
  });
}

void withOwnReductions(Lowering &L, Action Gang) {
  std::function<void()> Whole = Gang;
  for (const Clause &C : L.Site.Compute.Pragma.Clauses)
    for (const Section &Item : C.Sections)
      if (startsAtIdentity(L.Site, C, Item))
        Whole = [&, Inner = std::move(Whole)] {
          reduceAround(L, *C.Operator, Item, Inner);
        };
  Whole();
}

} // namespace accc::frontend::lowering
