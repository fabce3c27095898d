//===- Expr.cpp - The types of expressions --------------------------------===//

#include "IR/Expr.h"

namespace accc::ir {

unsigned sizeOf(Type Ty) {
  switch (Ty) {
  case Type::Bool:
  case Type::I8:
  case Type::U8:
    return 1;
  case Type::I16:
  case Type::U16:
    return 2;
  case Type::I32:
  case Type::U32:
  case Type::F32:
    return 4;
  default:
    return 8;
  }
}

bool isFloat(Type Ty) { return Ty == Type::F32 || Ty == Type::F64; }

bool isSigned(Type Ty) {
  return Ty == Type::I8 || Ty == Type::I16 || Ty == Type::I32 ||
         Ty == Type::I64;
}

bool widens(Type From, Type To) {
  if (isFloat(From) || isFloat(To) || To == Type::Bool)
    return false;
  return From == Type::Bool ||
         (sizeOf(From) < sizeOf(To) && (isSigned(To) || !isSigned(From)));
}

} // namespace accc::ir
