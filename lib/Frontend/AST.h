//===- AST.h - Small questions about Clang's AST ----------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_AST_H
#define ACCC_FRONTEND_AST_H

#include "clang/AST/Expr.h"

namespace accc::frontend {

/// Whether \p S or a part of it passes \p Test. Outer parts come first.
bool anyPart(const clang::Stmt *S,
             llvm::function_ref<bool(const clang::Stmt *)> Test);
bool isLoop(const clang::Stmt *S);
/// The statements from \p Inner out to \p Outer. Empty if it is not in there.
llvm::SmallVector<const clang::Stmt *> pathTo(const clang::Stmt *Inner,
                                              const clang::Stmt *Outer);
/// The code that \p S runs and that its children() may leave out: the sizes in
/// its types, and the source of an array's copy.
llvm::SmallVector<const clang::Stmt *, 2> hiddenPartsOf(const clang::Stmt *S);

/// The canonical variable or structured binding that \p E names, or null.
const clang::ValueDecl *variableNamedBy(const clang::Expr *E);
/// What the assignment, increment or decrement \p S changes, or null.
const clang::Expr *targetOf(const clang::Stmt *S);
bool isSameExpression(const clang::ASTContext &Context, const clang::Expr *A,
                      const clang::Expr *B);

/// Whether \p D stands in a system header.
bool isInLibrary(const clang::Decl *D);
/// Whether \p D is one of \p Names in namespace std.
bool isStandard(const clang::NamedDecl *D,
                llvm::ArrayRef<llvm::StringRef> Names);
/// Whether \p Ty is a standard container whose elements lie side by side.
bool isStandardArray(clang::QualType Ty);
/// Whether \p S, outside its lambdas, calls a standard algorithm.
bool callsAlgorithm(const clang::ASTContext &Context, const clang::Stmt *S);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_AST_H
