//===- OpenMPLoops.h - OpenMP's parallel loops as regions -------*- C++ -*-===//
//
// A team of one thread runs the statement as it is written, and that is what a
// region promises too. So `critical` and `atomic` need no more than analysis.
// The pragmas stay in the host source, for whatever the kernels do not run.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_OPENMPLOOPS_H
#define ACCC_FRONTEND_OPENMPLOOPS_H

#include "Frontend/OpenMPPragmas.h"
#include "Frontend/Unit.h"

namespace accc::frontend {

/// Adds a site for each `omp parallel for`, and each `omp parallel` that has an
/// `omp for` inside it.
void addOpenMPSites(Unit &U);

bool isOpenMP(const Unit &U, const Site &S);

/// The loops that OpenMP shares out at \p S, if that is such a site.
std::vector<ir::Location>
sharedLoopsOf(const Unit &U, const OpenMPPragmas &Pragmas, const Site &S);

/// A clause of such a site whose meaning a region cannot have, or nothing.
std::string unreadClauseOf(const Unit &U, const OpenMPPragmas &Pragmas,
                           const Site &S);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_OPENMPLOOPS_H
