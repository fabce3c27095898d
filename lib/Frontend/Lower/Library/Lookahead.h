//===- Lookahead.h - Whether a search may go past its match -----*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_LOOKAHEAD_H
#define ACCC_FRONTEND_LOWER_LIBRARY_LOOKAHEAD_H

#include "IR/Stmt.h"

namespace accc::frontend::lowering {

/// Whether \p Search, which tests one element in each pass, does no harm on
/// elements that the program would never have tested.
bool mayLookAhead(const ir::For &Search);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_LOOKAHEAD_H
