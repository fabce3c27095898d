//===- Places.cpp - Finding the object that an lvalue names ---------------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Library/Numerics.h"
#include "IR/Intrinsics.h"

#include "clang/AST/ASTLambda.h"

namespace accc::frontend::lowering {

/// The capture of \p Variable, or of `this` if that is null, in an inlined
/// lambda.
static std::optional<Place> closureMember(Lowering &L,
                                          const ValueDecl *Variable) {
  if (!L.frame().Caller || !isLambdaCallOperator(L.frame().Function) ||
      !L.frame().This.Address)
    return std::nullopt;
  const CXXRecordDecl *Closure = L.frame().This.Ty->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda())
    return std::nullopt;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *This = nullptr;
  Closure->getCaptureFields(Fields, This);
  const FieldDecl *Field = Variable ? Fields.lookup(Variable) : This;
  if (!Field)
    return std::nullopt;
  L.Host.noteRead(Closure);
  Place Stored = L.Mem.storageOf(L.frame().This, Field);
  Stored.Name = Variable ? Variable->getNameAsString() : "this";
  QualType Ty = Stored.Ty;
  if (Ty->isConstantArrayType())
    Stored.Address =
        ir::call(ir::Type::Ptr, ir::Intrinsic::Subarray,
                 {Stored.Address, L.Mem.sizeOf(Ty), ir::boolean(false)});
  if (!Ty->isReferenceType() && (Variable || !Ty->isPointerType()))
    return Stored;
  return Place{Ty->getPointeeType(), L.Mem.read(Stored).Real,
               Variable ? Stored.Name : ""};
}

Place variable(Lowering &L, const ValueDecl *Variable, const Expr *Use) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Variable))
    return asData(L, {.Ty = Function->getType(), .Function = Function});
  Variable = cast<ValueDecl>(Variable->getCanonicalDecl());
  if (auto Own = L.frame().Variables.find(Variable);
      Own != L.frame().Variables.end())
    return asData(L, Own->second);
  if (std::optional<Place> Constant = L.Constants.find(Variable))
    return *Constant;
  if (std::optional<Place> Table = copyOfFunctionTable(L, Variable, Use))
    return *Table;
  // A lambda of the construct's own sees the construct's copy of a global.
  if (!L.Stack.isAtRoot() && isLambdaCallOperator(L.frame().Function) &&
      isa<VarDecl>(Variable) && cast<VarDecl>(Variable)->hasGlobalStorage() &&
      (L.Stack.root().Variables.contains(Variable) ||
       isFirstPrivateByDefault(L.Site, L.Uses, Variable)) &&
      isDeclaredInside(L.Site, L.frame().Function)) {
    auto InConstruct = L.Stack.enter(L.Stack.root());
    return variable(L, Variable, Use);
  }
  if (std::optional<Place> Captured = closureMember(L, Variable))
    return *Captured;
  return L.Privates.outer(Variable, Use);
}

Place self(Lowering &L) {
  if (std::optional<Place> Captured = closureMember(L, nullptr))
    return *Captured;
  if (L.frame().This.Address)
    return L.frame().This;
  return {L.Context.VoidTy, L.Host.captureValue("this", ir::Type::Ptr)};
}

Place Lowering::pointee(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParens();
  QualType Ty = Pointer->getType()->getPointeeType();
  const auto *Cast = dyn_cast<CastExpr>(Pointer);
  const auto *Operator = dyn_cast<UnaryOperator>(Pointer);
  Place Result;
  if (isa<CXXThisExpr>(Pointer))
    Result = self(*this);
  else if (Operator && Operator->getOpcode() == UO_AddrOf)
    Result = place(Operator->getSubExpr());
  else if (Cast && Cast->getCastKind() == CK_NoOp)
    Result = pointee(Cast->getSubExpr());
  else if (Cast && (Cast->getCastKind() == CK_DerivedToBase ||
                    Cast->getCastKind() == CK_UncheckedDerivedToBase))
    Result = Mem.baseOf(pointee(Cast->getSubExpr()), Cast);
  else if (Cast && Cast->getCastKind() == CK_BaseToDerived &&
           isa<CXXThisExpr>(Cast->getSubExpr()->IgnoreParenImpCasts()))
    Result = Mem.baseOf(pointee(Cast->getSubExpr()), Cast);
  else {
    Result.Address = scalar(Pointer);
    Result.Name = Result.Address->Spelling;
    if (const ValueDecl *Named = variableNamedBy(Pointer);
        Named && !frame().InLibrary)
      Result.Name = Named->getNameAsString();
  }
  Result.Ty = Ty;
  return Result;
}

/// Whether room may have been allocated behind the member that \p E names. GCC
/// and Clang take an array there for a flexible one, whatever its size.
static bool endsItsObject(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return !Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || Field->getType()->isReferenceType())
    return true;
  const RecordDecl *Record = Field->getParent();
  return (Record->isUnion() ||
          Field->getFieldIndex() + 1 == Record->getNumFields()) &&
         (Member->isArrow() || endsItsObject(Member->getBase()));
}

Place member(Lowering &L, const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field) {
    L.discard(E->getBase());
    return variable(L, E->getMemberDecl(), nullptr);
  }
  Place Result = L.Mem.field(
      E->isArrow() ? L.pointee(E->getBase()) : L.place(E->getBase()), Field);
  // Programs use a std::array's data() for all the arrays that follow it.
  bool MayRunOn = isInLibrary(Field)
                      ? L.frame().Function &&
                            L.frame().Function->getIdentifier() &&
                            L.frame().Function->getName() == "data"
                      : endsItsObject(E);
  // A last member of one element often stands for an array of any length.
  if (const ConstantArrayType *Array =
          L.Context.getAsConstantArrayType(Result.Ty);
      Array && Array->getZExtSize() > 1)
    Result.Address = ir::call(
        ir::Type::Ptr, ir::Intrinsic::Subarray,
        {Result.Address, L.Mem.sizeOf(Result.Ty), ir::boolean(MayRunOn)});
  return Result;
}

Place element(Lowering &L, const ArraySubscriptExpr *E) {
  if (isVector(E->getBase()->getType())) {
    Place Vector = L.Out.stable(L.emit(E->getBase())).At;
    L.Mem.checkAccess(Vector);
    return lane(L, Vector, L.scalar(E->getIdx()));
  }
  if (!E->getBase()->getType()->isPointerType()) {
    L.Obstacles.refuseType(E->getBase()->getType());
    return L.Obstacles.unknown(E->getType(), true).At;
  }
  ExprRef Base = L.scalar(E->getLHS());
  size_t Mark = L.Out.mark();
  ExprRef Index = L.scalar(E->getRHS());
  Base = L.Out.keep(Base, Mark);
  // In `i[a]` too, the left side runs first.
  if (E->getLHS() != E->getBase())
    std::swap(Base, Index);
  Index = boundedIndex(L, E, Index);
  Place Result = completeObject(
      E->getType(), L.Mem.advance(Base, Index, E->getType()), Base->Spelling);
  // A pointer may lead to a base of a larger object.
  if (!E->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    Result.Complete = nullptr;
  return Result;
}

} // namespace accc::frontend::lowering
