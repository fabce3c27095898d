//===- Simplify.h - Algebra on expressions ----------------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_SIMPLIFY_H
#define ACCC_NORMALIZE_SIMPLIFY_H

#include "Normalize/Context.h"

namespace accc::norm {

/// The same value. Sums keep the user's spelling unless terms cancel.
ExprRef simplified(const ExprRef &E);

/// `(c ? p : q) + k` as `c ? p + k : q + k`; null if \p Address picks nothing.
ExprRef asChoiceOfAddresses(const ExprRef &Address);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_SIMPLIFY_H
