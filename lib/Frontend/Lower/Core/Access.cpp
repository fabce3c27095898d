//===- Access.cpp - Reading and writing scalars and complex numbers -------===//

#include "Frontend/Lower/Core/Memory.h"

#include "Frontend/Lower/Core/Wide.h"
#include "IR/Messages.h"

using namespace clang;

namespace accc::frontend::lowering {

using ir::Op;

/// Null unless \p Ty points to an object of a complete type.
static QualType objectBehind(QualType Ty) {
  if (Ty.isNull() || !Ty->isPointerType() ||
      !Ty->getPointeeType()->isObjectType() ||
      Ty->getPointeeType()->isIncompleteType())
    return {};
  return Ty->getPointeeType();
}

ExprRef Memory::loadAt(ir::Type Ty, ExprRef Address, const Place &Whole) {
  ir::Expr Read = {.Kind = Op::Load,
                   .Ty = Ty,
                   .Ops = {std::move(Address)},
                   .Line = Whole.Line ? Whole.Line : Out.Here.Line,
                   .Spelling = Whole.Name};
  if (QualType Object = objectBehind(Whole.Ty); !Object.isNull()) {
    Read.PointeeBytes =
        Object->isConstantSizeType() ? bytesOf(Context, Object) : 0;
    Read.PointeeRows = rowsIn(Context, Object);
  }
  return std::make_shared<ir::Expr>(std::move(Read));
}

static bool isVolatile(QualType Ty) {
  const RecordDecl *Record = Ty->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Ty.isVolatileQualified() || (Record && Record->hasVolatileMember());
}

bool Memory::checkAccess(const Place &P) {
  if (!hasDeviceType(Context, P.Ty))
    Obstacles.refuseType(P.Ty);
  else if (P.Function)
    Obstacles.refuseType(Context.getPointerType(P.Function->getType()));
  else if (isVolatile(P.Ty) && P.Address &&
           rootOf(P.Address)->Kind != Op::AddressOf)
    Obstacles.refuse(msg::VolatileAccess(P.Name), msg::CopyVolatile());
  else if (P.Address && !P.Packed && isUnderaligned(Context, P.Ty))
    Obstacles.refuse(msg::MisalignedAccess(P.Name), msg::CopyBytesOrAlign());
  else
    return true;
  return false;
}

Value Memory::read(const Place &P) {
  if (P.Atomic)
    return {P.Atomic->Seen};
  if (P.Known)
    return {P.Known};
  if (isWideInteger(P.Ty)) {
    Obstacles.refuseType(P.Ty);
    return Obstacles.unknown(Context.LongLongTy, false);
  }
  // C++ counts it as a scalar, but it has two words.
  if (P.Ty->isMemberFunctionPointerType())
    Obstacles.refuseType(P.Ty);
  else if (!checkAccess(P))
    return Obstacles.unknown(P.Ty, false);
  if (P.Variable)
    return {ir::use(P.Variable)};
  if (P.Packed)
    return {readPacked(P)};
  ir::Type Ty = typeOf(Context, partTypeOf(P.Ty));
  Value Result{loadAt(Ty, P.Address, P)};
  if (P.Ty->isAnyComplexType())
    Result.Imag = loadAt(Ty, P.Address + ir::sizeOf(Ty), P);
  return Result;
}

void Memory::write(const Place &P, const Value &V) {
  if (isWideInteger(P.Ty))
    return Obstacles.refuseType(P.Ty);
  if (!checkAccess(P))
    return;
  ir::Type Ty = typeOf(Context, partTypeOf(P.Ty));
  if (P.Atomic) {
    const Place &Target = P.Atomic->Memory;
    Out.add(
        ir::Atomic{loadAt(Ty, Target.Address, Target), P.Atomic->Old, V.Real});
    P.Atomic->Seen = V.Real;
  } else if (P.Variable) {
    Out.assign(P.Variable, V.Real);
  } else if (P.Packed) {
    writePacked(P, V.Real);
  } else if (!V.Imag) {
    Out.add(ir::Store{loadAt(Ty, addressOf(P), P), V.Real});
  } else {
    ExprRef Address = Out.stable(addressOf(P));
    ExprRef Imag = Out.stable(V.Imag);
    Out.add(ir::Store{loadAt(Ty, Address, P), V.Real});
    Out.add(ir::Store{loadAt(Ty, Address + ir::sizeOf(Ty), P), Imag});
  }
}

namespace {

/// Some bits of a packed field, inside one aligned word of its record.
struct Piece {
  int64_t Offset;
  ir::Type Word;
  unsigned BitInWord, BitInField, Width;

  ExprRef mask(ir::Type Ty, unsigned Shift) const {
    return ir::constant(
        Ty,
        static_cast<int64_t>(llvm::maskTrailingOnes<uint64_t>(Width) << Shift));
  }
};

} // namespace

static unsigned bitsOf(const FieldDecl *Field) {
  unsigned Full = Field->getASTContext().getTypeSize(Field->getType());
  return Field->isBitField() ? std::min(Field->getBitWidthValue(), Full) : Full;
}

/// Whether a member that is no bit-field lies in the word of \p Field. Another
/// thread may write it meanwhile.
static bool sharesWord(const FieldDecl *Field, uint64_t WordBits) {
  const ASTContext &Context = Field->getASTContext();
  uint64_t Word = llvm::alignDown(Context.getFieldOffset(Field), WordBits);
  return !Field->getParent()->isUnion() &&
         llvm::any_of(
             Field->getParent()->fields(), [&](const FieldDecl *Other) {
               uint64_t First = Context.getFieldOffset(Other);
               return !Other->isBitField() && First < Word + WordBits &&
                      Word < First + Context.getTypeSize(Other->getType());
             });
}

static SmallVector<Piece> piecesOf(const FieldDecl *Field) {
  const ASTContext &Context = Field->getASTContext();
  uint64_t WordBits = Context.getTypeSize(Field->getType());
  if (isMisaligned(Field) || sharesWord(Field, WordBits))
    WordBits = 8;
  SmallVector<Piece> Pieces;
  for (unsigned Done = 0; Done < bitsOf(Field); Done += Pieces.back().Width) {
    uint64_t Bit = Context.getFieldOffset(Field) + Done;
    unsigned InWord = Bit % WordBits;
    Pieces.push_back(
        {static_cast<int64_t>((Bit - InWord) / 8), unsignedOfSize(WordBits / 8),
         InWord, Done,
         std::min<unsigned>(WordBits - InWord, bitsOf(Field) - Done)});
  }
  return Pieces;
}

static ExprRef shift(Op Direction, const ExprRef &Bits, unsigned Distance) {
  return ir::binary(Direction, Bits, ir::constant(Bits->Ty, Distance));
}

/// The type in which the bits of a packed \p Ty are put together.
static ir::Type workingType(ir::Type Ty) {
  return unsignedOfSize(std::max(ir::sizeOf(Ty), 4U));
}

ExprRef Memory::readPacked(const Place &P) {
  ir::Type Ty = typeOf(Context, P.Ty), Work = workingType(Ty);
  ExprRef Bits;
  for (const Piece &Part : piecesOf(P.Packed)) {
    ExprRef Word =
        ir::cast(Work, loadAt(Part.Word, P.Address + Part.Offset, P));
    ExprRef Own =
        shift(Op::Shl,
              ir::binary(Op::BitAnd, shift(Op::Shr, Word, Part.BitInWord),
                         Part.mask(Work, 0)),
              Part.BitInField);
    Bits = Bits ? ir::binary(Op::BitOr, Bits, Own) : Own;
  }
  if (ir::isSigned(Ty)) {
    unsigned Spare = 8 * ir::sizeOf(Work) - bitsOf(P.Packed);
    ir::Type Signed = Work == ir::Type::U32 ? ir::Type::I32 : ir::Type::I64;
    Bits = shift(Op::Shr, ir::cast(Signed, shift(Op::Shl, Bits, Spare)), Spare);
  }
  return asBits(Ty, Bits);
}

void Memory::writePacked(const Place &P, const ExprRef &New) {
  ir::Type Work = workingType(New->Ty);
  ExprRef Bits = Out.stable(asBits(Work, New));
  ExprRef Record = Out.stable(P.Address);
  for (const Piece &Part : piecesOf(P.Packed)) {
    ExprRef Word = loadAt(Part.Word, Record + Part.Offset, P);
    ExprRef Mask = Part.mask(Work, Part.BitInWord);
    ExprRef Merged = ir::binary(
        Op::BitAnd,
        shift(Op::Shl, shift(Op::Shr, Bits, Part.BitInField), Part.BitInWord),
        Mask);
    if (Part.Width != 8 * ir::sizeOf(Part.Word))
      Merged = ir::binary(Op::BitOr, Merged,
                          ir::binary(Op::BitAnd, ir::cast(Work, Word),
                                     ir::unary(Op::Complement, Mask)));
    Out.add(ir::Store{Word, ir::cast(Part.Word, Merged)});
  }
}

} // namespace accc::frontend::lowering
