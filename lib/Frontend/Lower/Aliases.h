//===- Aliases.h - One array under two names --------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_ALIASES_H
#define ACCC_FRONTEND_LOWER_ALIASES_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// Adds an Intrinsic::Alias to the prologue for each of the region's names that
/// seems to lead to the elements of another.
void noteAliases(Lowering &L);

// Library/Containers.cpp
/// The address of the first element of an array, a standard container or a
/// view, or that in a pointer or an iterator. Null for anything else.
ExprRef firstElementOf(Lowering &L, const Place &Object);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_ALIASES_H
