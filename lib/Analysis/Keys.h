//===- Keys.h - Expressions as the keys of tables ---------------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_KEYS_H
#define ACCC_ANALYSIS_KEYS_H

#include "IR/Expr.h"

#include "llvm/ADT/ArrayRef.h"

namespace accc::analysis {

struct Access;

/// A key that is equal just for equal expressions. Null ones are skipped.
std::string keyOf(llvm::ArrayRef<ir::ExprRef> Exprs);
/// Equal for accesses at the same place, under the same conditions.
std::string keyOf(const Access &A);
/// Equal also for expressions that differ only in the names of what they
/// mention.
std::string formOf(llvm::ArrayRef<ir::ExprRef> Exprs);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_KEYS_H
