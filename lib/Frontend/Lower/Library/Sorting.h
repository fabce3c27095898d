//===- Sorting.h - The standard algorithms that take an order ---*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_SORTING_H
#define ACCC_FRONTEND_LOWER_LIBRARY_SORTING_H

#include "Frontend/Lower/Library/Sequence.h"

namespace accc::frontend::lowering {

/// min_element and max_element by any order, as a knockout tournament in which
/// the earlier element wins a tie. A search within a loop is too short for it.
bool playTournament(Lowering &L, const Sequence &Range);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_SORTING_H
