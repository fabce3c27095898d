//===- Conversions.h - Between scalar types ---------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_CONVERSIONS_H
#define ACCC_FRONTEND_LOWER_CORE_CONVERSIONS_H

#include "Frontend/Lower/Core/Value.h"

namespace accc::frontend::lowering {

ExprRef asBits(ir::Type Ty, const ExprRef &Value);
/// Whether \p Value differs from zero.
ExprRef truthOf(const ExprRef &Value);
/// C's conversion between scalar types.
ExprRef convert(ir::Type Ty, const ExprRef &Value);
/// The same, where either side may be complex.
Value convertTo(const clang::ASTContext &Context, clang::QualType Ty,
                const Value &V);
ir::Type unsignedOfSize(uint64_t Bytes);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_CONVERSIONS_H
