//===- Nameable.h - The types that the end of a file can spell --*- C++ -*-===//

#ifndef ACCC_FRONTEND_NAMEABLE_H
#define ACCC_FRONTEND_NAMEABLE_H

#include "clang/AST/Type.h"

namespace accc::frontend {

bool isNameable(clang::QualType Ty);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_NAMEABLE_H
