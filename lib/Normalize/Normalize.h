//===- Normalize.h - Bringing a region to normal form -----------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_NORMALIZE_H
#define ACCC_NORMALIZE_NORMALIZE_H

#include "IR/Region.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace accc::norm {

/// Called after each run of a step.
using StepObserver =
    llvm::function_ref<void(llvm::StringRef Name, bool Changed)>;

/// Which accesses go to Storage::Linked, as far as that is a choice.
enum class Following { WhereNeeded, ReadRows, AllRows };

/// What becomes of an obstacle under a condition; see RareObstacles.h.
enum class RareObstacles { Keep, Trap };

struct Choices {
  Following Follows = Following::WhereNeeded;
  RareObstacles Rare = RareObstacles::Keep;
  /// See Aliases.h.
  bool GuessesAliases = true;
};

struct Outcome {
  /// The name of a repeated group of steps that was cut short, or nothing. The
  /// region keeps its meaning either way.
  llvm::StringRef Unsettled;
  /// If the launch finds that wrong, a plan without the guess must take over.
  bool HasGuessedAliases = false;
};

/// Gives \p R the form that Region.h describes. What cannot take that form
/// becomes an ir::Obstacle.
Outcome normalize(ir::Region &R, StepObserver AfterStep, const Choices &Wanted);

/// Each once, in the order of their first runs.
std::vector<llvm::StringRef> stepNames();

} // namespace accc::norm

#endif // ACCC_NORMALIZE_NORMALIZE_H
