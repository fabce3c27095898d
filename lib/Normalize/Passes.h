//===- Passes.h - The steps from raw to normal form -------------*- C++ -*-===//
//
// Each pass keeps the meaning of the region, and leaves debris that the
// tidying passes remove. Normalize.cpp has their order.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_PASSES_H
#define ACCC_NORMALIZE_PASSES_H

#include "Normalize/Context.h"

namespace accc::norm {

// Tidying.
void removeJumps(Context &C);
void formSelects(Context &C);
void splitLives(Context &C);
void propagate(Context &C);
void simplify(Context &C);

// Memory.
void readCaptures(Context &C);
void placeMarkers(Context &C);
void readMarkers(Context &C);
void recoverPointers(Context &C);
void readFixedElements(Context &C);
void mergeEnclosedArrays(Context &C);
void promoteFixedPlaces(Context &C);
void dropMarkers(Context &C);
void resolvePointers(Context &C);
void dropUnreadArrays(Context &C);
void unswitchArrayChoices(Context &C);

// Loops.
void raiseExitTests(Context &C);
void countLoops(Context &C);
void closeInductions(Context &C);
void keepExtremeValues(Context &C);
void boundFoundIndices(Context &C);
void hoistLastValues(Context &C);
void widenSubscripts(Context &C);

// The region's interface.
void describeArrays(Context &C);
void nameSizes(Context &C);
void finishEntry(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_PASSES_H
