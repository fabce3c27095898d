//===- Layout.cpp - How the host lays out types and constants -------------===//

#include "Frontend/Lower/Layout.h"

#include "IR/Build.h"

#include "clang/AST/CXXInheritance.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace accc::frontend::lowering {

std::optional<ir::Type> scalarTypeOf(const ASTContext &Context, QualType Ty) {
  using enum ir::Type;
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

bool isVector(QualType Ty) {
  return Ty->isVectorType() && !Ty->isExtVectorType();
}

bool isAggregate(QualType Ty) {
  return Ty->isRecordType() || Ty->isArrayType() || isVector(Ty);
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

ir::ExprRef numberOf(const APValue &Constant, ir::Type Ty) {
  if (Constant.isInt())
    return ir::constant(
        Ty,
        static_cast<int64_t>(Constant.getInt().extOrTrunc(64).getZExtValue()));
  if (Constant.isFloat())
    return ir::floating(Ty, Constant.getFloat().convertToDouble());
  if (Constant.isLValue() && Constant.isNullPointer())
    return ir::constant(Ty, 0);
  return nullptr;
}

namespace {

/// Writes a constant into zeroed bytes. Positions are counted in bits.
struct ImageWriter {
  const ASTContext &Context;
  std::vector<uint8_t> Bytes;

  bool bits(const llvm::APInt &Value, uint64_t At) {
    if (At + Value.getBitWidth() > 8 * Bytes.size())
      return false;
    for (unsigned Bit = 0; Bit < Value.getBitWidth(); ++Bit)
      Bytes[(At + Bit) / 8] |= Value[Bit] << (At + Bit) % 8;
    return true;
  }

  bool field(const APValue &Value, const FieldDecl *Field, uint64_t At) {
    At += Context.getFieldOffset(Field);
    if (Field->isUnnamedBitField())
      return true;
    if (Field->isBitField() && Value.isInt())
      return bits(Value.getInt().extOrTrunc(Field->getBitWidthValue()), At);
    return write(Value, Field->getType(), At);
  }

  bool array(const APValue &Value, QualType Element, uint64_t At) {
    uint64_t Step = Context.getTypeSize(Element);
    for (unsigned I = 0; I < Value.getArraySize(); ++I)
      if (!write(I < Value.getArrayInitializedElts()
                     ? Value.getArrayInitializedElt(I)
                     : Value.getArrayFiller(),
                 Element, At + I * Step))
        return false;
    return true;
  }

  bool record(const APValue &Value, const RecordDecl *Record, uint64_t At) {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record)) {
      if (Class->isDynamicClass() || Class->hasMutableFields())
        return false;
      for (auto [I, Base] : llvm::enumerate(Class->bases())) {
        CharUnits Offset = Context.getASTRecordLayout(Class).getBaseClassOffset(
            Base.getType()->getAsCXXRecordDecl());
        if (!write(Value.getStructBase(I), Base.getType(),
                   At + Context.toBits(Offset)))
          return false;
      }
    }
    return llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
      return field(Value.getStructField(Field->getFieldIndex()), Field, At);
    });
  }

  bool write(const APValue &Value, QualType Ty, uint64_t At) {
    switch (Value.getKind()) {
    case APValue::None:
    case APValue::Indeterminate:
      return true;
    case APValue::Int:
      return bits(Value.getInt(), At);
    case APValue::Float:
      return bits(Value.getFloat().bitcastToAPInt(), At);
    case APValue::ComplexFloat:
      return bits(Value.getComplexFloatReal().bitcastToAPInt(), At) &&
             bits(Value.getComplexFloatImag().bitcastToAPInt(),
                  At + Context.getTypeSize(Ty) / 2);
    case APValue::Array:
      return array(Value, Context.getAsArrayType(Ty)->getElementType(), At);
    case APValue::Struct:
      return record(Value, Ty->getAsRecordDecl(), At);
    case APValue::Union:
      return !Value.getUnionField() ||
             field(Value.getUnionValue(), Value.getUnionField(), At);
    case APValue::LValue:
      return Value.isNullPointer();
    default:
      return false;
    }
  }
};

} // namespace

std::optional<std::vector<uint8_t>>
imageOf(const ASTContext &Context, const APValue &Constant, QualType Ty) {
  ImageWriter Writer{Context, std::vector<uint8_t>(bytesOf(Context, Ty))};
  if (!Writer.write(Constant, Ty, 0))
    return std::nullopt;
  return std::move(Writer.Bytes);
}

} // namespace accc::frontend::lowering
