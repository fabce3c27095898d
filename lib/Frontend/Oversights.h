//===- Oversights.h - Directives that miss their purpose --------*- C++ -*-===//

#ifndef ACCC_FRONTEND_OVERSIGHTS_H
#define ACCC_FRONTEND_OVERSIGHTS_H

#include "Frontend/Unit.h"

namespace accc::frontend {

/// Warns of each `loop` that no compute construct can reach.
void warnOfStrayLoops(const Unit &U);

/// Warns where the host reads an array that a device has written under `copyin`
/// alone.
void warnOfWritesToCopyIn(const Unit &U);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_OVERSIGHTS_H
