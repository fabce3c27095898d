//===- Sequence.cpp - The range of a standard algorithm -------------------===//

#include "Frontend/Lower/Library/Sequence.h"

#include "Frontend/Lower/Arithmetic.h"
#include "Frontend/Lower/Library/Models.h"
#include "Frontend/Lower/Library/Operations.h"

namespace accc::frontend::lowering {

/// Nothing unless \p Iterator is a pointer, or a class that holds just one.
static std::optional<Sequence> sequenceOf(QualType Iterator) {
  if (Iterator->isPointerType())
    return Sequence{Iterator, Iterator->getPointeeType()};
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Iterator->getAsCXXRecordDecl());
  bool Reverses = Class && isStandard(Class, {"reverse_iterator"});
  if (!Reverses && !(Class && Class->getName() == "__normal_iterator"))
    return std::nullopt;
  const ASTContext &Context = Class->getASTContext();
  if (bytesOf(Context, Iterator) != bytesOf(Context, Context.VoidPtrTy))
    return std::nullopt;
  std::optional<Sequence> Inner =
      sequenceOf(Class->getTemplateArgs()[0].getAsType());
  if (Inner) {
    Inner->Iterator = Iterator;
    Inner->IsReversed ^= Reverses;
  }
  return Inner;
}

static ExprRef pointerIn(const Value &Iterator) {
  return Iterator.Real ? Iterator.Real
                       : ir::load(ir::Type::Ptr, nullptr, Iterator.At.Address);
}

std::optional<Value> compareIterators(Lowering &L,
                                      const CXXRewrittenBinaryOperator *E) {
  std::optional<Sequence> Left = sequenceOf(E->getLHS()->getType());
  std::optional<Sequence> Right = sequenceOf(E->getRHS()->getType());
  if (!BinaryOperator::isRelationalOp(E->getOpcode()) || !Left || !Right ||
      Left->IsReversed != Right->IsReversed)
    return std::nullopt;
  ExprRef A = pointerIn(L.emit(E->getLHS()));
  size_t Mark = L.Out.mark();
  ExprRef B = pointerIn(L.emit(E->getRHS()));
  A = L.Out.keep(A, Mark);
  if (Left->IsReversed)
    std::swap(A, B);
  return arithmetic(L, E->getOpcode(), {A}, L.Context.VoidPtrTy, {B},
                    L.Context.VoidPtrTy);
}

std::optional<Sequence> argumentRange(Lowering &L) {
  std::optional<Sequence> Range =
      sequenceOf(L.frame().Function->getParamDecl(0)->getType());
  if (!Range)
    return std::nullopt;
  ExprRef First = L.Out.stable(pointerIn(L.frame().Arguments[0]));
  ExprRef Last = pointerIn(L.frame().Arguments[1]);
  Range->Start = First;
  if (Range->IsReversed)
    std::swap(First, Last);
  Range->Count = L.Out.stable(
      (ir::cast(ir::Type::I64, Last) - ir::cast(ir::Type::I64, First)) /
      L.Mem.sizeOf(Range->Element));
  return Range;
}

void returnIterator(Lowering &L, const Sequence &Range, const ExprRef &Index) {
  Frame &Call = L.frame();
  ExprRef Pointer =
      L.Out.stable(Range.pointerAt(Index, bytesOf(L.Context, Range.Element)));
  if (Range.Iterator->isPointerType()) {
    Call.Result = Value{Pointer};
    return;
  }
  Place Object{Range.Iterator,
               Call.ReturnSlot ? Call.ReturnSlot
                               : L.Mem.allocate(Range.Iterator, "tmp").Address};
  L.Out.add(
      ir::Store{L.Mem.loadAt(ir::Type::Ptr, Object.Address, Object), Pointer});
  Call.Result = Value{.At = Object};
}

/// Assigning to such an object may change another.
static bool holdsReference(QualType Ty) {
  const CXXRecordDecl *Class =
      Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  auto Holds = [](const auto &Part) { return holdsReference(Part.getType()); };
  return Class ? llvm::any_of(Class->bases(), Holds) ||
                     llvm::any_of(llvm::make_pointee_range(Class->fields()),
                                  Holds)
               : Ty->isReferenceType();
}

bool movesAsBytes(Lowering &L, QualType Element) {
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (Element.isDestructedType() || holdsReference(Element) ||
      (Class && !Class->hasTrivialCopyConstructor()))
    return false;
  auto IsUsers = [&](const FunctionDecl *Callee) {
    return !Callee->isDefaulted() && !isInLibrary(Callee);
  };
  auto Moves = [&](const Expr *E) {
    const FunctionDecl *Callee = calleeOf(E);
    if (!Callee || !IsUsers(Callee))
      return false;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee);
    return Constructor ? Constructor->isCopyOrMoveConstructor()
                       : Callee->getOverloadedOperator() == OO_Equal ||
                             Callee->getNameAsString() == "swap" ||
                             Callee->getNameAsString() == "iter_swap";
  };
  return !anyReachable(L.frame().Function, std::not_fn(IsUsers), Moves);
}

} // namespace accc::frontend::lowering
