//===- MemoryFunctions.cpp - The functions of <string.h> ------------------===//
//
// They move whole elements of their arguments' types wherever the count of
// bytes allows it, so that analysis sees ordinary accesses.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

using ir::Op;

/// \p Bytes / \p Size as an I64, if the division is certainly exact.
static ExprRef exactQuotient(const ExprRef &Bytes, int64_t Size) {
  if (Size == 1)
    return ir::cast(ir::Type::I64, Bytes);
  if (std::optional<int64_t> Known = ir::asInt(Bytes))
    return Size && *Known % Size == 0 ? ir::i64(*Known / Size) : nullptr;
  if (Bytes->Kind == Op::Cast && !ir::isFloat(Bytes->Ops[0]->Ty) &&
      ir::sizeOf(Bytes->Ty) >= 4)
    return exactQuotient(Bytes->Ops[0], Size);
  if (Bytes->Kind == Op::Mul)
    for (int Side : {1, 0})
      if (ExprRef Part = exactQuotient(Bytes->Ops[Side], Size))
        return ir::cast(ir::Type::I64, Bytes->Ops[1 - Side]) * Part;
  return nullptr;
}

/// The type of the elements that \p Pointer had before it became a void *.
static QualType elementTypeOf(const ASTContext &Context, const Expr *Pointer) {
  QualType Ty = Pointer->IgnoreParenCasts()->getType();
  if (Ty->isPointerType())
    Ty = Ty->getPointeeType();
  else if (!Ty->isArrayType())
    return Context.UnsignedCharTy;
  Ty = Context.getBaseElementType(Ty);
  return Ty->isIncompleteType() || Ty->isFunctionType()
             ? Context.UnsignedCharTy
             : Ty.getUnqualifiedType();
}

static Place objectAt(QualType Ty, const ExprRef &Address,
                      const Expr *Pointer) {
  const ValueDecl *Named = variableNamedBy(Pointer->IgnoreParenCasts());
  return {Ty, Address, Named ? Named->getNameAsString() : ""};
}

Value Lowering::copyBytes(const CallExpr *E, bool MayOverlap) {
  ExprRef To = Out.stable(scalar(E->getArg(0)));
  ExprRef From = Out.stable(scalar(E->getArg(1)));
  ExprRef Bytes = scalar(E->getArg(2));
  QualType ToTy = elementTypeOf(Context, E->getArg(0));
  QualType FromTy = elementTypeOf(Context, E->getArg(1));
  bool Same = Context.hasSameType(ToTy, FromTy);
  bool Puns = scalarTypeOf(Context, ToTy) && scalarTypeOf(Context, FromTy) &&
              bytesOf(Context, ToTy) == bytesOf(Context, FromTy);
  ExprRef Count = exactQuotient(Bytes, bytesOf(Context, ToTy));
  if (!Count || (!Same && !Puns)) {
    ToTy = FromTy = Context.UnsignedCharTy;
    Count = exactQuotient(Bytes, 1);
  }
  Count = Out.stable(Count);
  auto Move = [&](const ExprRef &Index) {
    Place Target = objectAt(ToTy, advance(To, Index, ToTy), E->getArg(0));
    Place Source = objectAt(FromTy, advance(From, Index, FromTy), E->getArg(1));
    if (scalarTypeOf(Context, ToTy))
      write(Target, {asBits(typeOf(ToTy), read(Source).Real)});
    else
      copy(Target, Source, Padding::Include);
  };
  auto Forward = [&] { forEachIndex(Count, Move); };
  if (!MayOverlap || ir::asInt(Count) == 1 || copiesForward()) {
    Forward();
    return {To};
  }
  ExprRef Clobbers =
      ir::both(ir::lt(From, To), ir::lt(To, advance(From, Count, FromTy)));
  ir::Body Backward = Out.collect([&] {
    forEachIndex(Count, [&](const ExprRef &Index) { Move(Count - 1 - Index); });
  });
  Out.branch(Clobbers, std::move(Backward), Out.collect(Forward));
  return {To};
}

Value Lowering::setBytes(const CallExpr *E) {
  ExprRef To = Out.stable(scalar(E->getArg(0)));
  ExprRef Byte = Out.stable(ir::cast(ir::Type::U8, scalar(E->getArg(1))));
  ExprRef Bytes = scalar(E->getArg(2));
  QualType Ty = elementTypeOf(Context, E->getArg(0));
  ExprRef Count = exactQuotient(Bytes, bytesOf(Context, Ty));
  if (!Count) {
    Ty = Context.UnsignedCharTy;
    Count = exactQuotient(Bytes, 1);
  }
  constexpr int64_t InEveryByte = 0x0101010101010101;
  ExprRef Pattern = ir::cast(ir::Type::U64, Byte) * InEveryByte;
  Place Whole = objectAt(Ty, To, E->getArg(0));
  auto SetLeaf = [&](const ExprRef &Offset, ir::Type Of) {
    ExprRef Bits = ir::cast(unsignedOfSize(ir::sizeOf(Of)), Pattern);
    Out.add(ir::Store{loadAt(Of, To + Offset, Whole), ir::asInt(Bits) == 0
                                                          ? ir::constant(Of, 0)
                                                          : asBits(Of, Bits)});
  };
  forEachIndex(Count, [&](const ExprRef &Index) {
    forEachLeaf(Ty, Index * sizeOf(Ty), SetLeaf, Padding::Include);
  });
  return {To};
}

/// \p Limit may be null, or SIZE_MAX to the same end.
static ExprRef isBelow(const ExprRef &Index, const ExprRef &Limit) {
  if (!Limit || ir::asInt(Limit).value_or(0) < 0)
    return ir::boolean(true);
  return ir::lt(ir::cast(Limit->Ty, Index), Limit);
}

/// The first index below \p Limit, if there is one, at which \p Stops holds.
ExprRef Lowering::search(const ExprRef &Limit,
                         llvm::function_ref<ExprRef(ExprRef)> Stops) {
  const ir::Var *Index = Out.declare("index", ir::Type::I64);
  Out.assign(Index, ir::i64(0));
  ExprRef At = ir::use(Index);
  ExprRef Goes = ir::both(isBelow(At, Limit), ir::negate(Stops(At)));
  Out.add(ir::While{Goes, Out.collect([&] { Out.assign(Index, At + 1); })});
  return At;
}

/// strlen, memchr, memcmp, strcmp and strncmp.
Value Lowering::searchBytes(const CallExpr *E, StringRef Name) {
  std::vector<Value> Args = arguments({E->getArgs(), E->getNumArgs()});
  auto Byte = [&](unsigned Arg, const ExprRef &Index) {
    return ir::cast(
        ir::Type::U8,
        read(objectAt(Context.CharTy, Args[Arg].Real + Index, E->getArg(Arg)))
            .Real);
  };
  auto IsEnd = [&](const ExprRef &Index) {
    return ir::negate(truthOf(Byte(0, Index)));
  };
  if (Name == "strlen")
    return convertTo(E->getType(), {search(nullptr, IsEnd)});
  ExprRef Limit = Args.size() == 3 ? Args[2].Real : nullptr;
  ExprRef Found = search(Limit, [&](const ExprRef &Index) {
    if (Name == "memchr")
      return ir::eq(Byte(0, Index), ir::cast(ir::Type::U8, Args[1].Real));
    ExprRef Differs = ir::ne(Byte(0, Index), Byte(1, Index));
    return Name == "memcmp" ? Differs : ir::either(Differs, IsEnd(Index));
  });
  ExprRef Result = Name == "memchr"
                       ? Args[0].Real + Found
                       : ir::cast(ir::Type::I32, Byte(0, Found)) -
                             ir::cast(ir::Type::I32, Byte(1, Found));
  return {
      ir::select(isBelow(Found, Limit), Result, ir::constant(Result->Ty, 0))};
}

} // namespace accc::frontend::lowering
