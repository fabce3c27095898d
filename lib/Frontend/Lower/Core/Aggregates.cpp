//===- Aggregates.cpp - Structs and arrays, scalar by scalar --------------===//

#include "Frontend/Lower/Core/Memory.h"

#include "Frontend/Lower/Core/Wide.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace accc::frontend::lowering {

void Memory::forEachElement(const Place &Array,
                            llvm::function_ref<void(const Place &)> Visit,
                            bool Backward) {
  const ArrayType *Ty = Context.getAsArrayType(Array.Ty);
  if (!Ty)
    return Visit(Array);
  QualType Element = Ty->getElementType();
  ExprRef Length = lengthOf(Ty);
  Out.forEachIndex(Length, [&](const ExprRef &Pass) {
    ExprRef Index = Backward ? Length - 1 - Pass : Pass;
    forEachElement(
        completeObject(Element,
                       Out.stable(advance(Array.Address, Index, Element)),
                       Array.Name),
        Visit, Backward);
  });
}

void Memory::forEachLeaf(QualType Ty, const ExprRef &Offset, LeafVisitor Visit,
                         Padding Gaps) {
  if (const ArrayType *Array = Context.getAsArrayType(Ty)) {
    QualType Element = Array->getElementType();
    return Out.forEachIndex(lengthOf(Array), [&](const ExprRef &Index) {
      forEachLeaf(Element, Offset + Index * sizeOf(Element), Visit, Gaps);
    });
  }
  if (isVector(Ty)) {
    QualType Lane = Ty->castAs<VectorType>()->getElementType();
    for (int64_t At = 0; At < bytesOf(Context, Ty);
         At += bytesOf(Context, Lane))
      forEachLeaf(Lane, Offset + At, Visit);
    return;
  }
  if (isWideInteger(Ty)) {
    Visit(Offset, ir::Type::U64);
    return Visit(Offset + 8, ir::Type::U64);
  }
  if (Ty->isMemberFunctionPointerType()) {
    Visit(Offset, ir::Type::I64);
    return Visit(Offset + ir::sizeOf(ir::Type::I64), ir::Type::I64);
  }
  if (const RecordDecl *Record = Ty->getAsRecordDecl()) {
    int64_t End = forEachLeafOf(Record, Offset, Visit, Gaps);
    if (Gaps == Padding::Include)
      forEachWord(Record, Offset, End, bytesOf(Context, Ty), Visit);
    return;
  }
  std::optional<ir::Type> Part = scalarTypeOf(Context, partTypeOf(Ty));
  if (!Part)
    return Obstacles.refuseType(Ty);
  Visit(Offset, *Part);
  if (Ty->isAnyComplexType())
    Visit(Offset + ir::sizeOf(*Part), *Part);
}

static bool holdsData(const FieldDecl *Field) {
  const CXXRecordDecl *Class = Field->getType()->getAsCXXRecordDecl();
  return !Field->isUnnamedBitField() && !(Class && Class->isEmpty());
}

/// Whether \p Ty, or an element, base or member at any depth, passes \p Test.
static bool holds(QualType Ty, bool (Type::*Test)() const) {
  const Type *Leaf = Ty->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Leaf->getAsRecordDecl();
  if (!Record)
    return (Leaf->*Test)();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (holds(Base.getType(), Test))
        return true;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return holds(Field->getType(), Test);
  });
}

static bool holdsPointer(const FieldDecl *Field) {
  return holds(Field->getType(), &Type::hasPointerRepresentation);
}

/// Whether a pointer in \p Union may share its bytes with something else.
static bool mixesPointers(const RecordDecl *Union) {
  return llvm::count_if(Union->fields(), holdsData) > 1 &&
         llvm::any_of(Union->fields(), holdsPointer) &&
         !llvm::all_of(Union->fields(), [](const FieldDecl *Field) {
           return Field->getType()->isPointerType();
         });
}

/// The member of \p Union that covers all the others, if there is one.
static const FieldDecl *widestMember(const RecordDecl *Union) {
  if (mixesPointers(Union))
    return nullptr;
  const ASTContext &Context = Union->getASTContext();
  bool IsAlone = llvm::count_if(Union->fields(), holdsData) == 1;
  for (const FieldDecl *Field : Union->fields()) {
    QualType Ty = Field->getType();
    QualType Leaf = Context.getBaseElementType(Ty);
    bool Fills = scalarTypeOf(Context, Leaf) && !Leaf->isBooleanType() &&
                 Context.getTypeSizeInChars(Ty) ==
                     Context.getASTRecordLayout(Union).getSize();
    if (holdsData(Field) && !Field->isBitField() && (IsAlone || Fills))
      return Field;
  }
  return nullptr;
}

/// Visits the bytes [\p From, \p To) of a record as aligned integers.
void Memory::forEachWord(const RecordDecl *Record, const ExprRef &Offset,
                         int64_t From, int64_t To, LeafVisitor Visit) {
  int64_t Widest = std::min<int64_t>(
      Context.getASTRecordLayout(Record).getAlignment().getQuantity(), 8);
  while (From < To) {
    int64_t Word = Widest;
    while (From % Word != 0 || From + Word > To)
      Word /= 2;
    int64_t Count = Word == Widest ? (To - From) / Word : 1;
    Out.forEachIndex(ir::i64(Count), [&](const ExprRef &Index) {
      Visit(Offset + From + Index * Word, unsignedOfSize(Word));
    });
    From += Count * Word;
  }
}

/// Returns where the leaves end. They stay out of the padding at the end, where
/// a derived class may keep members.
int64_t Memory::forEachLeafOf(const RecordDecl *Record, const ExprRef &Offset,
                              LeafVisitor Visit, Padding Gaps) {
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (Class && Class->isEmpty())
    return 0;
  int64_t DataEnd = Layout.getDataSize().getQuantity();
  const FieldDecl *Widest = Record->isUnion() ? widestMember(Record) : nullptr;
  if (llvm::any_of(Record->fields(), isMisaligned) ||
      (Record->isUnion() && !Widest)) {
    forEachWord(Record, Offset, 0, DataEnd, Visit);
    return DataEnd;
  }
  if (Widest) {
    forEachLeaf(Widest->getType(), Offset, Visit, Gaps);
    return bytesOf(Context, Widest->getType());
  }
  int64_t End = 0;
  auto Cover = [&](int64_t Start, int64_t Bytes) {
    if (Gaps == Padding::Include)
      forEachWord(Record, Offset, End, Start, Visit);
    End = std::max(End, Start + Bytes);
  };
  if (Class)
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const auto *Inner = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual()) {
        int64_t Start = Layout.getBaseClassOffset(Inner).getQuantity();
        Cover(Start, forEachLeafOf(Inner, Offset + Start, Visit, Gaps));
      }
  int64_t VisitedWord = -1;
  for (const FieldDecl *Field : Record->fields()) {
    if (!holdsData(Field))
      continue;
    int64_t Bytes = bytesOf(Context, Field->getType());
    if (!Field->isBitField()) {
      Cover(offsetOf(Field), Bytes);
      forEachLeaf(Field->getType(), Offset + offsetOf(Field), Visit, Gaps);
      continue;
    }
    int64_t Start = offsetOf(Field) / Bytes * Bytes;
    // Packing lets it run on into the next word.
    auto Reach = static_cast<int64_t>(
        llvm::alignTo(Context.getFieldOffset(Field) + Field->getBitWidthValue(),
                      8 * Bytes) /
        8);
    int64_t Stop = std::min(Reach, DataEnd);
    Cover(Start, Stop - Start);
    if (Stop > VisitedWord)
      forEachWord(Record, Offset, Start, Stop, Visit);
    VisitedWord = std::max(VisitedWord, Stop);
  }
  return End;
}

void Memory::copy(const Place &To, const Place &From, Padding Gaps) {
  if (!checkAccess(To) || !checkAccess(From))
    return;
  ExprRef Source = Out.stable(addressOf(From));
  ExprRef Target = Out.stable(addressOf(To));
  auto CopyLeaf = [&](const ExprRef &Offset, ir::Type Ty) {
    Out.add(ir::Store{loadAt(Ty, Target + Offset, To),
                      loadAt(Ty, Source + Offset, From)});
  };
  forEachLeaf(To.Ty, ir::i64(0), CopyLeaf, Gaps);
}

/// A null pointer to a member is -1.
void Memory::nullMemberPointers(const Place &Object) {
  if (!holds(Object.Ty, &Type::isMemberDataPointerType))
    return;
  forEachElement(Object, [&](const Place &Each) {
    const CXXRecordDecl *Class = Each.Ty->getAsCXXRecordDecl();
    if (!Class)
      return write(Each, {ir::i64(-1)});
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Base.isVirtual())
        nullMemberPointers(basePart(Each, Base.getType()));
    for (const FieldDecl *Field : Class->fields())
      if (!Class->isUnion() || Field->getFieldIndex() == 0)
        nullMemberPointers(storageOf(Each, Field));
  });
}

void Memory::zero(const Place &Object) {
  if (Object.Ty->isMemberDataPointerType())
    return nullMemberPointers(Object);
  if (!isAggregate(Object.Ty))
    return write(Object, convertTo(Context, Object.Ty, {ir::i32(0)}));
  ExprRef Target = Out.stable(addressOf(Object));
  forEachLeaf(Object.Ty, ir::i64(0), [&](const ExprRef &Offset, ir::Type Ty) {
    Out.add(
        ir::Store{loadAt(Ty, Target + Offset, Object), ir::constant(Ty, 0)});
  });
  nullMemberPointers({Object.Ty, Target, Object.Name});
}

} // namespace accc::frontend::lowering
