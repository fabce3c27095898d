//===- Characters.cpp - The functions of <ctype.h> ------------------------===//
//
// Their answers depend on the locale, so the region reads the tables that the C
// library uses at the moment of the launch.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

std::optional<Value> Lowering::characterFunction(const CallExpr *E,
                                                 StringRef Name) {
  // In C, the header's macros reach the tables by themselves.
  if (Name.starts_with("__ctype_") && Name.ends_with("_loc"))
    return Value{captureValue((Name + "()").str(), ir::Type::Ptr)};
  StringRef Class = Name;
  bool Classifies =
      Class.consume_front("is") &&
      llvm::is_contained({"alnum", "alpha", "blank", "cntrl", "graph", "lower",
                          "print", "punct", "space", "upper", "xdigit"},
                         Class);
  if ((!Classifies && Name != "toupper" && Name != "tolower") ||
      !isInLibrary(
          functionOf(E->getCallee())->getMostRecentDecl()->getLocation()))
    return std::nullopt;
  ExprRef Character = scalar(E->getArg(0));
  ExprRef Index =
      ir::minOf(ir::maxOf(Character, ir::i32(SCHAR_MIN)), ir::i32(UCHAR_MAX));
  QualType Entry = Classifies ? Context.UnsignedShortTy : Context.IntTy;
  ExprRef Table =
      captureValue(("*__ctype_" + (Classifies ? "b" : Name) + "_loc()").str(),
                   ir::Type::Ptr);
  ExprRef Found =
      ir::cast(ir::Type::I32,
               read({Entry, advance(Table, Index, Entry), Name.str()}).Real);
  if (Classifies)
    return Value{
        ir::binary(ir::Op::BitAnd, Found,
                   captureValue(("_IS" + Class).str(), ir::Type::I32))};
  return Value{ir::select(ir::eq(Index, Character), Found, Character)};
}

} // namespace accc::frontend::lowering
