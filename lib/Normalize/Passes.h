//===- Passes.h - The steps from raw to normal form -------------*- C++ -*-===//
//
// Each pass keeps the meaning of the region, and leaves debris that the
// tidying passes remove. It returns false only if the region is as it was. One
// that Normalize.cpp repeats must return false then, or the repetition never
// settles.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_PASSES_H
#define ACCC_NORMALIZE_PASSES_H

#include "Normalize/Context.h"

namespace accc::norm {

// Tidying.
bool removeJumps(Context &C);
bool formSelects(Context &C);
bool splitLives(Context &C);
bool propagate(Context &C);
bool simplify(Context &C);

// Memory.
bool readCaptures(Context &C);
bool placeMarkers(Context &C);
bool readMarkers(Context &C);
bool recoverPointers(Context &C);
bool readFixedElements(Context &C);
bool mergeEnclosedArrays(Context &C);
bool promoteFixedPlaces(Context &C);
bool dropMarkers(Context &C);
bool resolvePointers(Context &C);
bool dropUnreadArrays(Context &C);
bool unswitchArrayChoices(Context &C);

// Loops.
bool raiseExitTests(Context &C);
bool countLoops(Context &C);
bool closeInductions(Context &C);
bool keepExtremeValues(Context &C);
bool boundFoundIndices(Context &C);
bool hoistLastValues(Context &C);
bool widenSubscripts(Context &C);
bool restoreSigns(Context &C);
bool hideWrappedTests(Context &C);

// The region's interface.
bool describeArrays(Context &C);
bool nameSizes(Context &C);
bool finishEntry(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_PASSES_H
