//===- OpenMPSharing.h - Whose a variable is in an OpenMP team --*- C++ -*-===//

#ifndef ACCC_FRONTEND_OPENMPSHARING_H
#define ACCC_FRONTEND_OPENMPSHARING_H

#include "Frontend/OpenMPPragmas.h"
#include "Frontend/Unit.h"

namespace accc::frontend {

struct Sharing {
  /// What makes a region treat its variables as a team of one thread does.
  std::vector<Clause> Clauses;
  /// They tell all that iterations keep to themselves.
  bool IsWhole = true;
  /// Unless empty, what no clause can stand for, as in `private(cells)`.
  std::string Objection = {};
};

/// \p Team is the statement of an `omp parallel`.
Sharing readSharing(const Unit &U, const OpenMPPragmas &Pragmas,
                    const clang::Stmt *Team);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_OPENMPSHARING_H
