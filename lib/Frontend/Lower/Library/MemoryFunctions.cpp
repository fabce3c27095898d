//===- MemoryFunctions.cpp - The functions of <string.h> ------------------===//
//
// They move whole elements of their arguments' types wherever the count of
// bytes allows it, so that analysis sees ordinary accesses.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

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

std::optional<Value> copyBytes(Lowering &L, const CallExpr *E,
                               const FunctionDecl *Callee) {
  ExprRef To = L.Out.stable(L.scalar(E->getArg(0)));
  ExprRef From = L.Out.stable(L.scalar(E->getArg(1)));
  ExprRef Bytes = L.scalar(E->getArg(2));
  QualType ToTy = elementTypeOf(L.Context, E->getArg(0));
  QualType FromTy = elementTypeOf(L.Context, E->getArg(1));
  bool Same = L.Context.hasSameType(ToTy, FromTy);
  bool Puns = scalarTypeOf(L.Context, ToTy) &&
              scalarTypeOf(L.Context, FromTy) &&
              bytesOf(L.Context, ToTy) == bytesOf(L.Context, FromTy);
  ExprRef Count = exactQuotient(Bytes, bytesOf(L.Context, ToTy));
  if (!Count || (!Same && !Puns)) {
    ToTy = FromTy = L.Context.UnsignedCharTy;
    Count = exactQuotient(Bytes, 1);
  }
  Count = L.Out.stable(Count);
  auto Move = [&](const ExprRef &Index) {
    Place Target = objectAt(ToTy, L.Mem.advance(To, Index, ToTy), E->getArg(0));
    Place Source =
        objectAt(FromTy, L.Mem.advance(From, Index, FromTy), E->getArg(1));
    if (scalarTypeOf(L.Context, ToTy))
      L.Mem.write(Target,
                  {asBits(typeOf(L.Context, ToTy), L.Mem.read(Source).Real)});
    else
      L.Mem.copy(Target, Source, Padding::Include);
  };
  auto Forward = [&] { L.Out.forEachIndex(Count, Move); };
  // std::copy calls memmove, but forbids the overlap that needs a backward
  // copy.
  if (bareNameOf(Callee) == "memcpy" || ir::asInt(Count) == 1 ||
      isMethodOfStandard(L.frame().Function, "__copy_move")) {
    Forward();
    return Value{To};
  }
  ExprRef Clobbers = ir::both(ir::lt(From, To),
                              ir::lt(To, L.Mem.advance(From, Count, FromTy)));
  ir::Body Backward = L.Out.collect([&] {
    L.Out.forEachIndex(Count,
                       [&](const ExprRef &Index) { Move(Count - 1 - Index); });
  });
  L.Out.branch(Clobbers, std::move(Backward), L.Out.collect(Forward));
  return Value{To};
}

std::optional<Value> setBytes(Lowering &L, const CallExpr *E,
                              const FunctionDecl *) {
  ExprRef To = L.Out.stable(L.scalar(E->getArg(0)));
  ExprRef Byte = L.Out.stable(ir::cast(ir::Type::U8, L.scalar(E->getArg(1))));
  ExprRef Bytes = L.scalar(E->getArg(2));
  QualType Ty = elementTypeOf(L.Context, E->getArg(0));
  ExprRef Count = exactQuotient(Bytes, bytesOf(L.Context, Ty));
  if (!Count) {
    Ty = L.Context.UnsignedCharTy;
    Count = exactQuotient(Bytes, 1);
  }
  constexpr int64_t InEveryByte = 0x0101010101010101;
  ExprRef Pattern = ir::cast(ir::Type::U64, Byte) * InEveryByte;
  Place Whole = objectAt(Ty, To, E->getArg(0));
  auto SetLeaf = [&](const ExprRef &Offset, ir::Type Of) {
    ExprRef Bits = ir::cast(unsignedOfSize(ir::sizeOf(Of)), Pattern);
    L.Out.add(ir::Store{L.Mem.loadAt(Of, To + Offset, Whole),
                        ir::asInt(Bits) == 0 ? ir::constant(Of, 0)
                                             : asBits(Of, Bits)});
  };
  L.Out.forEachIndex(Count, [&](const ExprRef &Index) {
    L.Mem.forEachLeaf(Ty, Index * L.Mem.sizeOf(Ty), SetLeaf, Padding::Include);
  });
  return Value{To};
}

/// \p Limit may be null, or SIZE_MAX to the same end.
static ExprRef isBelow(const ExprRef &Index, const ExprRef &Limit) {
  if (!Limit || ir::asInt(Limit).value_or(0) < 0)
    return ir::boolean(true);
  return ir::lt(ir::cast(Limit->Ty, Index), Limit);
}

/// The first index below \p Limit, if there is one, at which \p Stops holds.
static ExprRef search(Lowering &L, const ExprRef &Limit,
                      llvm::function_ref<ExprRef(ExprRef)> Stops) {
  const ir::Var *Index = L.Out.declare("index", ir::Type::I64);
  L.Out.assign(Index, ir::i64(0));
  ExprRef At = ir::use(Index);
  ExprRef Goes = ir::both(isBelow(At, Limit), ir::negate(Stops(At)));
  L.Out.add(
      ir::While{Goes, L.Out.collect([&] { L.Out.assign(Index, At + 1); })});
  return At;
}

std::optional<Value> searchBytes(Lowering &L, const CallExpr *E,
                                 const FunctionDecl *Callee) {
  StringRef Name = bareNameOf(Callee);
  std::vector<Value> Args = L.arguments({E->getArgs(), E->getNumArgs()});
  auto Byte = [&](unsigned Arg, const ExprRef &Index) {
    return ir::cast(ir::Type::U8,
                    L.Mem
                        .read(objectAt(L.Context.CharTy, Args[Arg].Real + Index,
                                       E->getArg(Arg)))
                        .Real);
  };
  auto IsEnd = [&](const ExprRef &Index) {
    return ir::negate(truthOf(Byte(0, Index)));
  };
  if (Name == "strlen")
    return convertTo(L.Context, E->getType(), {search(L, nullptr, IsEnd)});
  ExprRef Limit = Args.size() == 3 ? Args[2].Real : nullptr;
  ExprRef Found = search(L, Limit, [&](const ExprRef &Index) {
    if (Name == "memchr")
      return ir::eq(Byte(0, Index), ir::cast(ir::Type::U8, Args[1].Real));
    ExprRef Differs = ir::ne(Byte(0, Index), Byte(1, Index));
    return Name == "memcmp" ? Differs : ir::either(Differs, IsEnd(Index));
  });
  ExprRef Result = Name == "memchr"
                       ? Args[0].Real + Found
                       : ir::cast(ir::Type::I32, Byte(0, Found)) -
                             ir::cast(ir::Type::I32, Byte(1, Found));
  return Value{
      ir::select(isBelow(Found, Limit), Result, ir::constant(Result->Ty, 0))};
}

} // namespace accc::frontend::lowering
