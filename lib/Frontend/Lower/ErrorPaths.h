//===- ErrorPaths.h - Code that never returns -------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_ERRORPATHS_H
#define ACCC_FRONTEND_LOWER_ERRORPATHS_H

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseMap.h"

namespace accc::frontend::lowering {

class ErrorPaths {
public:
  /// Whether \p S certainly ends in a throw or in a call that does not return.
  bool endsInError(const clang::Stmt *S);
  bool endsInError(llvm::ArrayRef<const clang::Stmt *> Sequence);

private:
  bool neverReturns(const clang::FunctionDecl *Function);

  llvm::DenseMap<const clang::FunctionDecl *, bool> Known;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_ERRORPATHS_H
