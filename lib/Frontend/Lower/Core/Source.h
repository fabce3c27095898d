//===- Source.h - Places and names in the user's words ----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_SOURCE_H
#define ACCC_FRONTEND_LOWER_CORE_SOURCE_H

#include "IR/Stmt.h"

#include "clang/AST/ASTContext.h"

namespace accc::frontend::lowering {

std::optional<ir::Location> locate(const clang::ASTContext &Context,
                                   clang::SourceLocation Where);
std::string spell(const clang::ASTContext &Context, const clang::Stmt *S);
std::string nameOf(const clang::NamedDecl *D);
/// A library's functions are known to users without their template arguments.
std::string plainNameOf(const clang::FunctionDecl *Function);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_SOURCE_H
