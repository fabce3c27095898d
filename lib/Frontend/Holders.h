//===- Holders.h - The variables that an access reaches ---------*- C++ -*-===//

#ifndef ACCC_FRONTEND_HOLDERS_H
#define ACCC_FRONTEND_HOLDERS_H

#include "clang/AST/Expr.h"

namespace accc::frontend {

/// What \p Place is an element or a member of. Null if there is no such thing,
/// or if finding it a second time could change something.
const clang::Expr *wholeOf(const clang::Expr *Place,
                           const clang::ASTContext &Context);

/// The variables and members that \p Place lies in, from the innermost.
llvm::SmallVector<const clang::Decl *>
holdersOf(const clang::Expr *Place, const clang::ASTContext &Context);

/// The place that \p S loads or changes, and whether its old value is needed.
std::pair<const clang::Expr *, bool> accessBy(const clang::Stmt *S);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_HOLDERS_H
