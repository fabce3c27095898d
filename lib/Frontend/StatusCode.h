//===- StatusCode.h - What one statement does about errno -------*- C++ -*-===//

#ifndef ACCC_FRONTEND_STATUSCODE_H
#define ACCC_FRONTEND_STATUSCODE_H

#include "Frontend/AST.h"

namespace accc::frontend::status {

/// The function that \p S calls, or names so that it may be called.
const clang::FunctionDecl *functionIn(const clang::Stmt *S);
bool calls(const clang::Stmt *S, llvm::ArrayRef<llvm::StringRef> Names);
bool isErrno(const clang::Stmt *S);
bool setsErrno(const clang::Stmt *S);
bool clearsErrno(const clang::Stmt *S);
/// Whether \p S puts errno into words.
bool reportsErrno(const clang::Stmt *S);
bool namesMathError(const clang::Stmt *Code, const clang::ASTContext &Context);
/// Whether \p S may call code of another file, in which there may be a region.
bool callsOtherFile(const clang::Stmt *S);
/// Whether \p S calls a function that is out of sight and no part of
/// arithmetic.
bool mayFail(const clang::Stmt *S);

} // namespace accc::frontend::status

#endif // ACCC_FRONTEND_STATUSCODE_H
