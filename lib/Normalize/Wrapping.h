//===- Wrapping.h - Signed arithmetic that wraps ----------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_WRAPPING_H
#define ACCC_NORMALIZE_WRAPPING_H

#include "Normalize/Context.h"

namespace accc::norm {

/// Whether \p E is a signed sum or product that is computed as an unsigned one,
/// as all are under -fwrapv.
bool isWrapping(const ExprRef &E);
/// Whether \p List adds to \p V in that way.
bool advancesByWrapping(const Var *V, Stmts List);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_WRAPPING_H
