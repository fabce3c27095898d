//===- Nameable.h - The types that the end of a file can spell --*- C++ -*-===//

#ifndef ACCC_FRONTEND_NAMEABLE_H
#define ACCC_FRONTEND_NAMEABLE_H

#include "clang/AST/Type.h"

namespace clang {
class TemplateDecl;
} // namespace clang

namespace accc::frontend {

bool isNameable(clang::QualType Ty);
/// \p Ty must be nameable.
std::string spellType(clang::QualType Ty, const clang::ASTContext &Context);
std::optional<std::string> spellTemplate(const clang::TemplateDecl &Template);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_NAMEABLE_H
