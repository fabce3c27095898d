//===- Shields.h - What the running value of a reduction guards -*- C++ -*-===//
//
//   found = found || a[i] == key;
//
// Once `found` is set, this reads no more of `a`. A partial result starts
// afresh, so kernels go on reading, perhaps where the source could not. Such a
// read or division is "shielded" by the running value.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_SHIELDS_H
#define ACCC_ANALYSIS_SHIELDS_H

#include "Analysis/Updates.h"

namespace accc::analysis {

/// The variable or element that \p S updates by an operator that may test it:
/// a minimum, a maximum or a logical one. Else null.
ir::ExprRef runningValueOf(const ir::Stmt &S);
/// Whether that value shields a division in \p S that could fault.
bool shieldsDivision(const ir::Stmt &S);
/// The arrays of which such values shield reads in \p List.
ir::ArraySet arraysShielded(ir::Stmts List);
/// Whether \p Old shields a read in \p List whose subscript depends on data.
bool shieldsIndirectRead(const ir::ExprRef &Old, ir::Stmts List);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_SHIELDS_H
