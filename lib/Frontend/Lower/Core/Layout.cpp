//===- Layout.cpp - How the host lays out types ---------------------------===//

#include "Frontend/Lower/Core/Layout.h"

#include "Frontend/Lower/Core/Wide.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace accc::frontend::lowering {

std::optional<ir::Type> scalarTypeOf(const ASTContext &Context, QualType Ty) {
  using enum ir::Type;
  if (const auto *Atomic = Ty->getAs<AtomicType>())
    Ty = Atomic->getValueType();
  if (const auto *Enum = Ty->getAsEnumDecl(); Enum && Enum->isComplete())
    Ty = Enum->getIntegerType();
  if (Ty->isBooleanType())
    return Bool;
  if (Ty->isPointerType() || Ty->isReferenceType() || Ty->isNullPtrType())
    return Ptr;
  if (Ty->isMemberDataPointerType())
    return I64;
  if (Ty->isSpecificBuiltinType(BuiltinType::Float))
    return F32;
  if (Ty->isSpecificBuiltinType(BuiltinType::Double))
    return F64;
  if (!Ty->isIntegerType() || Ty->isBitIntType())
    return std::nullopt;
  bool Signed = Ty->isSignedIntegerType();
  switch (Context.getTypeSize(Ty)) {
  case 8:
    return Signed ? I8 : U8;
  case 16:
    return Signed ? I16 : U16;
  case 32:
    return Signed ? I32 : U32;
  case 64:
    return Signed ? I64 : U64;
  default:
    return std::nullopt;
  }
}

ir::Type typeOf(const ASTContext &Context, QualType Ty) {
  return scalarTypeOf(Context, Ty)
      .value_or(Ty->isFloatingType() ? ir::Type::F64 : ir::Type::I64);
}

bool hasDeviceType(const ASTContext &Context, QualType Ty) {
  return Ty->isVoidType() || isAggregate(Ty) ||
         scalarTypeOf(Context, partTypeOf(Ty));
}

bool isVector(QualType Ty) {
  return Ty->isVectorType() && !Ty->isExtVectorType();
}

bool isAggregate(QualType Ty) {
  return Ty->isRecordType() || Ty->isArrayType() || isVector(Ty) ||
         isWideInteger(Ty) || Ty->isMemberFunctionPointerType();
}

QualType partTypeOf(QualType Ty) {
  const auto *Complex = Ty->getAs<ComplexType>();
  return Complex ? Complex->getElementType() : Ty;
}

int64_t bytesOf(const ASTContext &Context, QualType Ty) {
  if (Ty->isVoidType() || Ty->isFunctionType())
    return 1;
  return Ty->isIncompleteType() ? 0
                                : Context.getTypeSizeInChars(Ty).getQuantity();
}

int64_t offsetOf(const FieldDecl *Field) {
  return static_cast<int64_t>(Field->getASTContext().getFieldOffset(Field) / 8);
}

static void addRows(const ASTContext &Context, QualType Ty, int64_t Offset,
                    unsigned &Budget, ir::DeclaredRows &Rows) {
  if (!Budget)
    return;
  --Budget;
  if (const ArrayType *Array = Context.getAsArrayType(Ty)) {
    if (isa<ConstantArrayType>(Array))
      Rows.push_back({Offset, bytesOf(Context, Ty)});
    addRows(Context, Array->getElementType(), Offset, Budget, Rows);
    return;
  }
  const RecordDecl *Record = Ty->getAsRecordDecl();
  if (!Record || Ty->isIncompleteType() || Record->isInvalidDecl())
    return;
  for (const FieldDecl *Field : Record->fields())
    if (!Field->getType()->isScalarType())
      addRows(Context, Field->getType(), Offset + offsetOf(Field), Budget,
              Rows);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (std::optional<int64_t> Start =
              offsetOfBase(Class, Base.getType()->getAsCXXRecordDecl()))
        addRows(Context, Base.getType(), Offset + *Start, Budget, Rows);
}

ir::DeclaredRows rowsIn(const ASTContext &Context, QualType Ty) {
  // Nested classes may have exponentially many parts.
  unsigned Budget = 256;
  ir::DeclaredRows Rows;
  addRows(Context, Ty, 0, Budget, Rows);
  return Rows;
}

static int64_t alignmentNeededBy(const ASTContext &Context, QualType Ty) {
  Ty = Context.getBaseElementType(Ty).getCanonicalType();
  if (isVector(Ty)) {
    Ty = Ty->castAs<VectorType>()->getElementType();
    // Intrinsics pack such a vector to say that only its lanes are aligned. Of
    // integers they have one kind, for data of every width.
    if (Ty->isFloatingType())
      return 1;
  }
  return Context.getTypeAlignInChars(Ty).getQuantity();
}

bool isUnderaligned(const ASTContext &Context, QualType Ty) {
  return Ty->getAs<TypedefType>() && !Ty->isIncompleteType() &&
         Context.getTypeAlignInChars(Ty).getQuantity() <
             alignmentNeededBy(Context, Ty);
}

bool isMisaligned(const FieldDecl *Field) {
  const ASTContext &Context = Field->getASTContext();
  int64_t Needed = alignmentNeededBy(Context, Field->getType());
  const ASTRecordLayout &Parent =
      Context.getASTRecordLayout(Field->getParent());
  return Parent.getAlignment().getQuantity() < Needed ||
         (!Field->isBitField() && offsetOf(Field) % Needed != 0);
}

std::optional<int64_t> offsetOfBase(const CXXRecordDecl *Derived,
                                    const CXXRecordDecl *Base) {
  if (declaresSameEntity(Derived, Base))
    return 0;
  const ASTContext &Context = Derived->getASTContext();
  CXXBasePaths Paths;
  if (!Derived->isDerivedFrom(Base, Paths) ||
      Paths.isAmbiguous(Context.getCanonicalTagType(Base)))
    return std::nullopt;
  CharUnits Offset;
  for (const CXXBasePathElement &Step : Paths.front()) {
    const CXXRecordDecl *Next = Step.Base->getType()->getAsCXXRecordDecl();
    if (Step.Base->isVirtual())
      Offset = Context.getASTRecordLayout(Derived).getVBaseClassOffset(Next);
    else
      Offset += Context.getASTRecordLayout(Step.Class).getBaseClassOffset(Next);
  }
  return Offset.getQuantity();
}

} // namespace accc::frontend::lowering
