//===- Places.cpp - Finding the object that an lvalue names ---------------===//

#include "Frontend/Lower/Lowering.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecordLayout.h"

namespace accc::frontend::lowering {

Place Lowering::completeObject(QualType Ty, ExprRef Address, std::string Name) {
  return {.Ty = Ty,
          .Address = std::move(Address),
          .Name = std::move(Name),
          .Complete = Ty->getAsCXXRecordDecl()};
}

ExprRef Lowering::addressOf(const Place &P) {
  if (P.Address && !P.Packed)
    return P.Address;
  if (P.Function)
    refuseType(Context.getPointerType(P.Function->getType()));
  else if (P.Packed)
    refuse(msg::AddressOfPacked(P.Packed->getName()), msg::CopyMember());
  else
    refuse(msg::AddressOf(P.Name), msg::UseValue());
  return unknown(P.Ty, true).At.Address;
}

Place Lowering::variable(const ValueDecl *Variable, const Expr *Use) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Variable))
    return {.Ty = Function->getType(), .Function = Function};
  Variable = cast<ValueDecl>(Variable->getCanonicalDecl());
  if (auto Own = Current->Variables.find(Variable);
      Own != Current->Variables.end())
    return Own->second;
  if (std::optional<Place> Constant = constant(Variable))
    return *Constant;
  // A lambda of the construct's own sees the construct's copy of a global.
  if (Current != &Root && isLambdaCallOperator(Current->Function) &&
      isa<VarDecl>(Variable) && cast<VarDecl>(Variable)->hasGlobalStorage() &&
      (Root.Variables.contains(Variable) ||
       isFirstPrivateByDefault(Site, Uses, Variable)) &&
      isDeclaredInside(Site, Current->Function)) {
    llvm::SaveAndRestore InConstruct(Current, &Root);
    return variable(Variable, Use);
  }
  if (std::optional<Place> Captured = closureMember(Variable))
    return *Captured;
  return outerVariable(Variable, Use);
}

/// The capture of \p Variable, or of `this` if that is null, in an inlined
/// lambda.
std::optional<Place> Lowering::closureMember(const ValueDecl *Variable) {
  if (!Current->Caller || !isLambdaCallOperator(Current->Function) ||
      !Current->This.Address)
    return std::nullopt;
  const CXXRecordDecl *Closure = Current->This.Ty->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda())
    return std::nullopt;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *This = nullptr;
  Closure->getCaptureFields(Fields, This);
  const FieldDecl *Field = Variable ? Fields.lookup(Variable) : This;
  if (!Field)
    return std::nullopt;
  Region.ReadsClosure |= !OwnClosures.contains(Closure);
  Place Stored = storageOf(Current->This, Field);
  Stored.Name = Variable ? Variable->getNameAsString() : "this";
  QualType Ty = Stored.Ty;
  if (Ty->isConstantArrayType())
    Stored.Address = ir::call(ir::Type::Ptr, ir::Intrinsic::Subarray,
                              {Stored.Address, sizeOf(Ty), ir::boolean(false)});
  if (!Ty->isReferenceType() && (Variable || !Ty->isPointerType()))
    return Stored;
  return Place{Ty->getPointeeType(), read(Stored).Real,
               Variable ? Stored.Name : ""};
}

Place Lowering::self() {
  if (std::optional<Place> Captured = closureMember(nullptr))
    return *Captured;
  if (Current->This.Address)
    return Current->This;
  return {Context.VoidTy, captureValue("this", ir::Type::Ptr)};
}

Place Lowering::pointee(const Expr *Pointer) {
  Pointer = Pointer->IgnoreParens();
  QualType Ty = Pointer->getType()->getPointeeType();
  const auto *Cast = dyn_cast<CastExpr>(Pointer);
  const auto *Operator = dyn_cast<UnaryOperator>(Pointer);
  Place Result;
  if (isa<CXXThisExpr>(Pointer))
    Result = self();
  else if (Operator && Operator->getOpcode() == UO_AddrOf)
    Result = place(Operator->getSubExpr());
  else if (Cast && Cast->getCastKind() == CK_NoOp)
    Result = pointee(Cast->getSubExpr());
  else if (Cast && (Cast->getCastKind() == CK_DerivedToBase ||
                    Cast->getCastKind() == CK_UncheckedDerivedToBase))
    Result = baseOf(pointee(Cast->getSubExpr()), Cast);
  else if (Cast && Cast->getCastKind() == CK_BaseToDerived &&
           isa<CXXThisExpr>(Cast->getSubExpr()->IgnoreParenImpCasts()))
    Result = baseOf(pointee(Cast->getSubExpr()), Cast);
  else {
    Result.Address = scalar(Pointer);
    Result.Name = Result.Address->Spelling;
    if (const ValueDecl *Named = variableNamedBy(Pointer);
        Named && !Current->InLibrary)
      Result.Name = Named->getNameAsString();
  }
  Result.Ty = Ty;
  return Result;
}

/// Follows the cast \p Path from an object to its base, or back.
Place Lowering::baseOf(Place Object, const CastExpr *Path) {
  auto ClassOf = [](QualType Ty) {
    return (Ty->isPointerType() ? Ty->getPointeeType() : Ty)
        ->getAsCXXRecordDecl();
  };
  bool Down = Path->getCastKind() == CK_BaseToDerived;
  const CXXRecordDecl *Class =
      ClassOf((Down ? Path : Path->getSubExpr())->getType());
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : Path->path()) {
    const CXXRecordDecl *Base = ClassOf(Step->getType());
    if (!Step->isVirtual())
      Offset += Context.getASTRecordLayout(Class)
                    .getBaseClassOffset(Base)
                    .getQuantity();
    else if (Object.Complete)
      Offset = Context.getASTRecordLayout(Object.Complete)
                   .getVBaseClassOffset(Base)
                   .getQuantity() -
               Object.OffsetInComplete;
    else
      refuse(msg::VirtualBase(Base->getName()), msg::ReferToBaseBefore());
    Class = Base;
  }
  Offset = Down ? -Offset : Offset;
  Object.Ty = Path->getType();
  Object.Address = addressOf(Object) + Offset;
  Object.OffsetInComplete += Offset;
  return Object;
}

/// For a reference member, the pointer that stands for it.
Place Lowering::storageOf(const Place &Record, const FieldDecl *Field) {
  QualType Ty = Field->getType();
  if (Record.Ty.isVolatileQualified())
    Ty.addVolatile();
  // The insides of a library's or a class's storage go by the object's name.
  bool Hidden = isInLibrary(Field->getLocation()) || !Field->getIdentifier() ||
                (Field->getAccess() != AS_public &&
                 Field->getAccess() != AS_none && !Ty->isArithmeticType());
  std::string Name = Record.Name;
  if (Name.empty())
    Name = Field->getName();
  else if (!Hidden)
    Name += "." + Field->getNameAsString();

  ExprRef Address = addressOf(Record);
  bool Misaligned = isMisaligned(Field);
  if (Field->isBitField() || (Misaligned && scalarTypeOf(Context, Ty)))
    return {.Ty = Ty, .Address = Address, .Name = Name, .Packed = Field};
  if (Misaligned)
    refuse(msg::MisalignedMember(Field->getName()), msg::DoNotPack());
  return completeObject(Ty, Address + offsetOf(Field), Name);
}

Place Lowering::field(const Place &Record, const FieldDecl *Field) {
  Place Stored = storageOf(Record, Field);
  if (!Stored.Ty->isReferenceType())
    return Stored;
  return {Stored.Ty->getPointeeType(), read(Stored).Real, Stored.Name};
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

Place Lowering::member(const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field) {
    discard(E->getBase());
    return variable(E->getMemberDecl(), nullptr);
  }
  Place Result =
      field(E->isArrow() ? pointee(E->getBase()) : place(E->getBase()), Field);
  // Programs use a std::array's data() for all the arrays that follow it.
  bool MayRunOn = isInLibrary(Field->getLocation())
                      ? Current->Function &&
                            Current->Function->getIdentifier() &&
                            Current->Function->getName() == "data"
                      : endsItsObject(E);
  // A last member of one element often stands for an array of any length.
  if (const ConstantArrayType *Array =
          Context.getAsConstantArrayType(Result.Ty);
      Array && Array->getZExtSize() > 1)
    Result.Address =
        ir::call(ir::Type::Ptr, ir::Intrinsic::Subarray,
                 {Result.Address, sizeOf(Result.Ty), ir::boolean(MayRunOn)});
  return Result;
}

Place Lowering::element(const ArraySubscriptExpr *E) {
  if (isVector(E->getBase()->getType())) {
    Place Vector = stable(emit(E->getBase())).At;
    checkAccess(Vector);
    return lane(Vector, scalar(E->getIdx()));
  }
  if (!E->getBase()->getType()->isPointerType()) {
    refuseType(E->getBase()->getType());
    return unknown(E->getType(), true).At;
  }
  ExprRef Base = scalar(E->getLHS());
  size_t Mark = Out.mark();
  ExprRef Index = scalar(E->getRHS());
  Base = Out.keep(Base, Mark);
  // In `i[a]` too, the left side runs first.
  if (E->getLHS() != E->getBase())
    std::swap(Base, Index);
  Place Result = completeObject(
      E->getType(), advance(Base, Index, E->getType()), Base->Spelling);
  // A pointer may lead to a base of a larger object.
  if (!E->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    Result.Complete = nullptr;
  return Result;
}

} // namespace accc::frontend::lowering
