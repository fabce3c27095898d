//===- Slice.h - The statements that some values depend on ------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_SLICE_H
#define ACCC_ANALYSIS_SLICE_H

#include "IR/Walk.h"

namespace accc::analysis {

/// The part of \p List that gives \p Wanted their values, and that leads to the
/// statements that \p IsRoot picks. Stores are not followed.
ir::Body sliceFor(ir::Stmts List, ir::VarSet Wanted,
                  llvm::function_ref<bool(const ir::Stmt &)> IsRoot = nullptr);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_SLICE_H
