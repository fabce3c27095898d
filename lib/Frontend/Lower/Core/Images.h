//===- Images.h - The bytes of a constant -----------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_IMAGES_H
#define ACCC_FRONTEND_LOWER_CORE_IMAGES_H

#include "IR/Expr.h"

#include "clang/AST/ASTContext.h"

namespace accc::frontend::lowering {

/// Null unless \p Constant is a number.
ir::ExprRef numberOf(const clang::APValue &Constant, ir::Type Ty);
/// The bytes of \p Constant, unless it holds addresses.
std::optional<std::vector<uint8_t>> imageOf(const clang::ASTContext &Context,
                                            const clang::APValue &Constant,
                                            clang::QualType Ty);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_IMAGES_H
