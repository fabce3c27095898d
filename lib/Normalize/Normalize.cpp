//===- Normalize.cpp - The order of the passes ----------------------------===//

#include "Normalize/Normalize.h"

#include "Normalize/Passes.h"
#include "Normalize/Wrapping.h"

#include "llvm/ADT/Hashing.h"

using namespace accc::norm;

/// Changes with the shape of the code, but not with the names in it.
static llvm::hash_code fingerprint(const Region &R) {
  llvm::hash_code Hash = llvm::hash_value(R.Entry.size());
  forEachStmt(R.Stmts, [&](const Stmt &S) {
    Hash = llvm::hash_combine(Hash, S.Node.index());
    for (const Body *Inner : bodiesOf(S))
      Hash = llvm::hash_combine(Hash, Inner->size());
  });
  forEachNode(R.Stmts, [&](const ExprRef &Node) {
    Hash = llvm::hash_combine(Hash, Node->Kind, Node->Int);
  });
  return Hash;
}

/// Runs \p Passes in turn until they change nothing.
static void repeat(Context &C,
                   std::initializer_list<void (*)(Context &)> Passes) {
  constexpr unsigned MaxRounds = 32;
  llvm::hash_code Before = fingerprint(C.R);
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    for (auto *Pass : Passes)
      Pass(C);
    llvm::hash_code After = fingerprint(C.R);
    if (std::exchange(Before, After) == After)
      return;
  }
}

static void tidy(Context &C) {
  repeat(C, {removeJumps, formSelects, splitLives, propagate, simplify});
  splitLives(C);
}

void accc::normalize(Region &R) {
  Context C(R);
  placeMarkers(C);
  readCaptures(C);
  // Each round peels one layer of objects that point to objects.
  repeat(C, {tidy, readMarkers, recoverPointers, readFixedElements,
             mergeEnclosedArrays, promoteFixedPlaces});
  dropMarkers(C);
  tidy(C);
  resolvePointers(C);
  tidy(C);
  repeat(C, {dropUnreadArrays, raiseExitTests, tidy, countLoops, tidy,
             closeInductions, keepExtremeValues, tidy, restoreSigns,
             widenSubscripts, hoistLastValues, tidy});
  hideWrappedTests(C);
  boundFoundIndices(C);
  unswitchArrayChoices(C);
  tidy(C);
  describeArrays(C);
  nameSizes(C);
  simplify(C);
  finishEntry(C);
}
