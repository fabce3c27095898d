//===- Links.h - Pointers that are followed as addresses --------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_LINKS_H
#define ACCC_NORMALIZE_LINKS_H

#include "Normalize/PointsTo.h"

namespace accc::norm {

/// \p Access, made to whatever the program has at the I64 \p Address.
ExprRef inLinkedData(Context &C, const ExprRef &Access, ExprRef Address);

/// Adds to \p Holders the region's own arrays that cannot hold their pointers
/// as tags, since untraced ones lead into them or are kept in them.
void findAddressHolders(const Context &C, PointsTo &Pointers,
                        llvm::DenseSet<const Root *> Holders);

/// Whether the address of one of the region's own arrays may come back as a
/// pointer through an integer. Nothing would then be found there.
bool launders(const Context &C, PointsTo &Pointers);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_LINKS_H
