//===- Layout.h - How the host lays out types -------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_LAYOUT_H
#define ACCC_FRONTEND_LOWER_CORE_LAYOUT_H

#include "IR/Expr.h"

#include "clang/AST/ASTContext.h"

namespace accc::frontend::lowering {

/// Nothing for aggregates, complex numbers, and scalars that no device has.
std::optional<ir::Type> scalarTypeOf(const clang::ASTContext &Context,
                                     clang::QualType Ty);
/// The same, with a placeholder for a type that is refused where it is used.
ir::Type typeOf(const clang::ASTContext &Context, clang::QualType Ty);
bool hasDeviceType(const clang::ASTContext &Context, clang::QualType Ty);
/// One of GNU C's vector types.
bool isVector(clang::QualType Ty);
bool isAggregate(clang::QualType Ty);
/// The type of both parts of a complex number; any other type is its own.
clang::QualType partTypeOf(clang::QualType Ty);
/// 1 for void and functions, as GNU C's pointer arithmetic has it.
int64_t bytesOf(const clang::ASTContext &Context, clang::QualType Ty);
/// In bytes, rounded down for a bit-field.
int64_t offsetOf(const clang::FieldDecl *Field);
/// The arrays of a constant size in an object of type \p Ty, itself included.
ir::DeclaredRows rowsIn(const clang::ASTContext &Context, clang::QualType Ty);
/// Whether a typedef lets a \p Ty lie where a device cannot access it.
bool isUnderaligned(const clang::ASTContext &Context, clang::QualType Ty);
/// Whether packing may leave \p Field at an address that its type forbids.
bool isMisaligned(const clang::FieldDecl *Field);
/// Where a \p Base lies in a complete \p Derived, if it is there exactly once.
std::optional<int64_t> offsetOfBase(const clang::CXXRecordDecl *Derived,
                                    const clang::CXXRecordDecl *Base);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_LAYOUT_H
