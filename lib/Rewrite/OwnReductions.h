//===- OwnReductions.h - A construct's reduction on the host ----*- C++ -*-===//

#ifndef ACCC_REWRITE_OWNREDUCTIONS_H
#define ACCC_REWRITE_OWNREDUCTIONS_H

#include "Rewrite/Description.h"

namespace accc::rewrite {

/// Opens a block in which the items of the construct's own `reduction` start at
/// the identity, and at whose end they are combined with their old values.
/// Empty if that would change nothing.
Lines openOwnReductions(const frontend::Unit &U, Instances Sites);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_OWNREDUCTIONS_H
