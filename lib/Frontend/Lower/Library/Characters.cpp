//===- Characters.cpp - The functions of <ctype.h> ------------------------===//
//
// Their answers depend on the locale, so the region reads the tables that the C
// library uses at the moment of the launch.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

namespace accc::frontend::lowering {

/// In C, the header's macros reach the tables by themselves.
std::optional<Value> characterTable(Lowering &L, const CallExpr *,
                                    const FunctionDecl *Callee) {
  return Value{
      L.Host.captureValue((Callee->getName() + "()").str(), ir::Type::Ptr)};
}

std::optional<Value> characterFunction(Lowering &L, const CallExpr *E,
                                       const FunctionDecl *Callee) {
  if (!isInLibrary(Callee->getMostRecentDecl()))
    return std::nullopt;
  StringRef Name = bareNameOf(Callee), Class = Name;
  bool Classifies = Class.consume_front("is");
  ExprRef Character = L.scalar(E->getArg(0));
  ExprRef Index =
      ir::minOf(ir::maxOf(Character, ir::i32(SCHAR_MIN)), ir::i32(UCHAR_MAX));
  QualType Entry = Classifies ? L.Context.UnsignedShortTy : L.Context.IntTy;
  ExprRef Table = L.Host.captureValue(
      ("*__ctype_" + (Classifies ? "b" : Name) + "_loc()").str(),
      ir::Type::Ptr);
  ExprRef Found = ir::cast(
      ir::Type::I32,
      L.Mem.read({Entry, L.Mem.advance(Table, Index, Entry), Name.str()}).Real);
  if (Classifies)
    return Value{
        ir::binary(ir::Op::BitAnd, Found,
                   L.Host.captureValue(("_IS" + Class).str(), ir::Type::I32))};
  return Value{ir::select(ir::eq(Index, Character), Found, Character)};
}

} // namespace accc::frontend::lowering
