//===- Liveness.h - Where the values of variables flow ----------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_LIVENESS_H
#define ACCC_ANALYSIS_LIVENESS_H

#include "IR/Walk.h"

namespace accc::analysis {

/// The variables whose values from before \p List it may read.
ir::VarSet exposedIn(ir::Stmts List);

/// For each statement, what may be read after it. \p Live holds after the list.
std::vector<ir::VarSet> liveAfterEach(ir::Stmts List, const ir::VarSet &Live);

/// What may be read after a body of \p S, given what may after \p S.
ir::VarSet liveInside(const ir::Stmt &S, const ir::VarSet &Live);

/// The variables that \p List sets and whose values outlast it.
ir::VarSet outputsOf(ir::Stmts List, const ir::VarSet &Live);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_LIVENESS_H
