//===- Normalize.cpp - The order of the steps -----------------------------===//

#include "Normalize/Normalize.h"

#include "Normalize/Aliases.h"
#include "Normalize/Borrowers.h"
#include "Normalize/Heap.h"
#include "Normalize/RareObstacles.h"
#include "Normalize/Scopes.h"
#include "Normalize/SingleTrips.h"
#include "Normalize/Steps.h"
#include "Normalize/Walks.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace accc::norm {
namespace {

/// A function, or a group of steps that is repeated until it changes nothing.
/// With both, the group runs if the function returns true.
struct Step {
  StringRef Name;
  bool (*Run)(Context &);
  ArrayRef<Step> Group = {};
  /// It runs only under RareObstacles::Trap.
  bool Traps = false;
};

constexpr Step SplitLives = {"split-lives", splitLives};
constexpr Step Simplify = {"simplify", simplify};
constexpr Step DropUnreadArrays = {"drop-unread-arrays", dropUnreadArrays};

constexpr Step TidySteps[] = {
    {"remove-jumps", removeJumps},
    {"form-selects", formSelects},
    SplitLives,
    {"propagate-constants", propagateConstants},
    {"delay-increments", delayIncrements},
    {"propagate", propagate},
    Simplify,
};
constexpr Step Tidy = {"tidy", nullptr, TidySteps};

/// Each round follows one more level of pointers, as in `a->b->c`.
constexpr Step MemorySteps[] = {
    Tidy,
    {"unroll-single-trips", unrollSingleTrips},
    {"read-markers", readMarkers},
    {"recover-pointers", recoverPointers},
    {"read-fixed-elements", readFixedElements},
    {"merge-enclosed-arrays", mergeEnclosedArrays},
    {"promote-fixed-places", promoteFixedPlaces},
    DropUnreadArrays,
};

constexpr Step LoopSteps[] = {
    DropUnreadArrays,
    {"raise-exit-tests", raiseExitTests},
    Tidy,
    {"count-loops", countLoops},
    Tidy,
    {"close-inductions", closeInductions},
    {"keep-extreme-values", keepExtremeValues},
    Tidy,
    {"restore-signs", restoreSigns},
    {"widen-subscripts", widenSubscripts},
    {"hoist-last-values", hoistLastValues},
    Tidy,
};

constexpr Step TrapRare = {"trap-rare-obstacles", trapRareObstacles, {}, true};

constexpr Step AllSteps[] = {
    TrapRare,
    {"place-markers", placeMarkers},
    {"read-captures", readCaptures},
    {"promote-memory", nullptr, MemorySteps},
    {"merge-copies", mergeCopies, MemorySteps},
    {"check-borrowers", checkBorrowers, MemorySteps},
    {"find-links", findLinks, MemorySteps},
    {"drop-dangling-results", dropDanglingResults, MemorySteps},
    {"refuse-heap-escapes", refuseHeapEscapes},
    {"trap-rare-escapes", trapRareObstacles, MemorySteps, true},
    {"place-heap", placeHeap, MemorySteps},
    {"drop-markers", dropMarkers},
    TrapRare,
    Tidy,
    {"resolve-pointers", resolvePointers},
    {"widen-scopes", widenScopes},
    {"follow-rows", followRows},
    TrapRare,
    Tidy,
    {"canonicalize-loops", nullptr, LoopSteps},
    {"size-heap", sizeHeap, LoopSteps},
    {"restart-reset-variables", restartResetVariables},
    {"hide-wrapped-tests", hideWrappedTests},
    {"bound-found-indices", boundFoundIndices},
    {"unswitch-array-choices", unswitchArrayChoices},
    Tidy,
    {"hoist-from-recursion", hoistFromRecursion},
    // Declares the variables, even if Tidy was cut short.
    SplitLives,
    {"describe-arrays", describeArrays},
    {"refuse-misaligned", refuseMisaligned},
    {"name-sizes", nameSizes},
    Simplify,
    {"refuse-unsized-sorts", refuseUnsizedSorts},
    {"trap-rare-output", trapRareOutput, {}, true},
    {"finish-entry", finishEntry},
    {"renew-labels", renewLabels},
};

class Runner {
public:
  Runner(Region &R, StepObserver AfterStep, const Choices &Wanted)
      : C(R, Wanted), AfterStep(AfterStep) {}

  bool run(ArrayRef<Step> Steps) {
    bool AnyChanged = false;
    for (const Step &S : Steps) {
      if (S.Traps && C.Wanted.Rare == RareObstacles::Keep)
        continue;
      bool Changed = S.Run ? S.Run(C) : repeat(S);
      AfterStep(S.Name, Changed);
      if (Changed && S.Run && !S.Group.empty())
        repeat(S);
      AnyChanged |= Changed;
    }
    return AnyChanged;
  }

  Outcome outcome() const { return {Unsettled, C.HasGuessedAliases}; }

private:
  bool repeat(const Step &S) {
    // Groups nest, so steps that undo each other would cost the limit squared.
    unsigned MaxRounds = Unsettled.empty() ? 32 : 8;
    for (unsigned Round = 0; Round < MaxRounds; ++Round)
      if (!run(S.Group))
        return Round > 0;
    if (Unsettled.empty())
      Unsettled = S.Name;
    return true;
  }

  Context C;
  StepObserver AfterStep;
  /// The first group that was cut short.
  StringRef Unsettled;
};

void addNames(ArrayRef<Step> Steps, std::vector<StringRef> &Names) {
  for (const Step &S : Steps)
    if (!llvm::is_contained(Names, S.Name)) {
      Names.push_back(S.Name);
      addNames(S.Group, Names);
    }
}

} // namespace

Outcome normalize(Region &R, StepObserver AfterStep, const Choices &Wanted) {
  Runner Steps(R, AfterStep, Wanted);
  Steps.run(AllSteps);
  return Steps.outcome();
}

std::vector<StringRef> stepNames() {
  std::vector<StringRef> Names;
  addNames(AllSteps, Names);
  return Names;
}

} // namespace accc::norm
