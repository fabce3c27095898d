//===- Steps.h - The steps from raw to normal form --------------*- C++ -*-===//
//
// Each step keeps the meaning of the region, and may leave copies and dead code
// for the tidying steps to remove. It returns false only if the region is as it
// was. One that Normalize.cpp repeats must return false then, or the repetition
// never settles.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_STEPS_H
#define ACCC_NORMALIZE_STEPS_H

#include "Normalize/Changes.h"
#include "Normalize/Context.h"

namespace accc::norm {

// Tidying.
bool removeJumps(Context &C);
bool formSelects(Context &C);
bool splitLives(Context &C);
bool propagateConstants(Context &C);
bool delayIncrements(Context &C);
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
bool findLinks(Context &C);
bool dropMarkers(Context &C);
bool resolvePointers(Context &C);
bool followRows(Context &C);
bool dropUnreadArrays(Context &C);
bool unswitchArrayChoices(Context &C);

// Loops.
bool raiseExitTests(Context &C);
bool countLoops(Context &C);
bool closeInductions(Context &C);
bool keepExtremeValues(Context &C);
bool boundFoundIndices(Context &C);
bool hoistLastValues(Context &C);
bool restartResetVariables(Context &C);
bool widenSubscripts(Context &C);
bool restoreSigns(Context &C);
bool hideWrappedTests(Context &C);

// The region's interface.
bool describeArrays(Context &C);
bool nameSizes(Context &C);
bool finishEntry(Context &C);
bool renewLabels(Context &C);

// What has no normal form.
bool refuseMisaligned(Context &C);
bool refuseUnsizedSorts(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_STEPS_H
