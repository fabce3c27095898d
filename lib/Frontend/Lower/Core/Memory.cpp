//===- Memory.cpp - The sizes and addresses of objects --------------------===//

#include "Frontend/Lower/Core/Memory.h"

#include "Frontend/Lower/Core/Source.h"
#include "IR/Messages.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace accc::frontend::lowering {

ExprRef Memory::lengthOf(const ArrayType *Array) const {
  if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
    return ir::i64(Fixed->getSExtSize());
  const auto *Varying = dyn_cast<VariableArrayType>(Array);
  return Lengths.lookup_or(Varying ? Varying->getSizeExpr() : nullptr,
                           ir::i64(0));
}

ExprRef Memory::sizeOf(QualType Ty) {
  const VariableArrayType *Array = Context.getAsVariableArrayType(Ty);
  if (!Array)
    return ir::i64(bytesOf(Context, Ty));
  ExprRef Length = Lengths.lookup(Array->getSizeExpr());
  if (!Length) {
    Obstacles.refuse(msg::ArrayOfUnknownSize(), msg::NameArrayInRegion());
    Length = Obstacles.unknown(Context.LongLongTy, false).Real;
  }
  return Length * sizeOf(Array->getElementType());
}

ExprRef Memory::advance(const ExprRef &Pointer, const ExprRef &Count,
                        QualType Element) {
  return Pointer + ir::cast(ir::Type::I64, Count) * sizeOf(Element);
}

Place Memory::allocate(QualType Ty, std::string Name) {
  ExprRef Address = Out.allocate(
      Name, sizeOf(Ty), bytesOf(Context, Context.getBaseElementType(Ty)));
  return completeObject(Ty, Address, std::move(Name));
}

ExprRef Memory::addressOf(const Place &P) {
  if (P.Address && !P.Packed)
    return P.Address;
  if (P.Function)
    Obstacles.refuseType(Context.getPointerType(P.Function->getType()));
  else if (P.Packed)
    Obstacles.refuse(msg::AddressOfPacked(P.Packed->getName()),
                     msg::CopyMember());
  else
    Obstacles.refuse(msg::AddressOf(P.Name), msg::UseValue());
  return Obstacles.unknown(P.Ty, true).At.Address;
}

Place Memory::storageOf(const Place &Record, const FieldDecl *Field) {
  QualType Ty = Field->getType();
  if (Record.Ty.isVolatileQualified())
    Ty.addVolatile();
  // The insides of a library, and a class's only storage, go by the object's
  // name.
  auto IsStorage = [](const FieldDecl *Member) {
    return Member->getAccess() != AS_public && Member->getAccess() != AS_none &&
           !Member->getType()->isArithmeticType();
  };
  bool Hidden = isInLibrary(Field) || !Field->getIdentifier() ||
                (IsStorage(Field) &&
                 llvm::count_if(Field->getParent()->fields(), IsStorage) == 1);
  std::string Name = Record.Name;
  if (Name.empty())
    Name = Field->getName();
  else if (!Hidden)
    Name += "." + Field->getNameAsString();

  ExprRef Address = addressOf(Record);
  if (Field->isBitField() && isAggregate(Ty))
    Obstacles.refuseType(Ty);
  bool Misaligned = isMisaligned(Field);
  if (Field->isBitField() || (Misaligned && scalarTypeOf(Context, Ty)))
    return {.Ty = Ty, .Address = Address, .Name = Name, .Packed = Field};
  if (Misaligned)
    Obstacles.refuse(msg::MisalignedMember(Field->getName()), msg::DoNotPack());
  return completeObject(Ty, Address + offsetOf(Field), Name);
}

Place Memory::field(const Place &Record, const FieldDecl *Field) {
  Place Stored = storageOf(Record, Field);
  if (!Stored.Ty->isReferenceType())
    return Stored;
  return {Stored.Ty->getPointeeType(), read(Stored).Real, Stored.Name};
}

Place Memory::baseOf(Place Object, const CastExpr *Path) {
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
      Obstacles.refuse(msg::VirtualBase(Base->getName()),
                       msg::ReferToBaseBefore());
    Class = Base;
  }
  Offset = Down ? -Offset : Offset;
  Object.Ty = Path->getType();
  Object.Address = addressOf(Object) + Offset;
  Object.OffsetInComplete += Offset;
  return Object;
}

Place Memory::basePart(const Place &Object, QualType Base) {
  const RecordDecl *Class = Object.Ty->getAsRecordDecl();
  CharUnits Offset =
      Class->getASTContext().getASTRecordLayout(Class).getBaseClassOffset(
          Base->getAsCXXRecordDecl());
  return {Base, Object.Address + Offset.getQuantity(), Object.Name};
}

} // namespace accc::frontend::lowering
