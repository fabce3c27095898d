//===- Wide.h - Which types are integers of 128 bits ------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_WIDE_H
#define ACCC_FRONTEND_LOWER_CORE_WIDE_H

#include "clang/AST/Type.h"

namespace accc::frontend::lowering {

/// Such an integer is an aggregate of two U64s, the low one first.
inline bool isWideInteger(clang::QualType Ty) {
  return Ty->isSpecificBuiltinType(clang::BuiltinType::Int128) ||
         Ty->isSpecificBuiltinType(clang::BuiltinType::UInt128);
}

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_WIDE_H
