//===- OwnReductions.h - A construct's own reduction clause -----*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_OWNREDUCTIONS_H
#define ACCC_FRONTEND_LOWER_VARIABLES_OWNREDUCTIONS_H

#include "Frontend/Lower/Lower.h"

namespace accc::frontend::lowering {

/// Whether \p Item, of the construct's own \p Reduction, has to start at the
/// identity. What only that operator updates may as well keep its value.
bool startsAtIdentity(const LoweringSite &Site, const Clause &Reduction,
                      const Section &Item);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_OWNREDUCTIONS_H
