//===- Jumps.h - Control flow across a statement's edge ---------*- C++ -*-===//

#ifndef ACCC_FRONTEND_JUMPS_H
#define ACCC_FRONTEND_JUMPS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Stmt;
} // namespace clang

namespace accc::frontend {

/// The `return`, `break`, `continue` and `goto` statements that leave \p S.
llvm::SmallVector<const clang::Stmt *> jumpsOutOf(const clang::Stmt *S);

/// The `goto` statements and `case` labels that lead from elsewhere into the
/// statements of \p Row.
llvm::SmallVector<const clang::Stmt *>
jumpsInto(llvm::ArrayRef<const clang::Stmt *> Row,
          const clang::Stmt *FunctionBody);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_JUMPS_H
