//===- Reductions.h - Scalars that iterations can share ---------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_REDUCTIONS_H
#define ACCC_ANALYSIS_REDUCTIONS_H

#include "Analysis/Updates.h"

namespace accc::analysis {

/// Variables whose values the iterations of a loop make together.
struct Reduction {
  /// Null for last values.
  const ir::Var *Variable;
  Update Step;
  /// They take the values of one iteration: the one that set the minimum or
  /// maximum, or with no Variable the last that set them.
  std::vector<const ir::Var *> Riders = {};
  /// Of iterations with equal extremes, the last sets the riders.
  bool LastWins = true;

  bool rounds() const { return Variable && Step.rounds(Variable->Ty); }
};

struct LoopScalars {
  std::vector<Reduction> Reductions;
  /// Updated like reductions, but other statements read their running values.
  std::vector<Reduction> Scans;
  /// Their values flow from one iteration to the next in some other way.
  std::vector<const ir::Var *> Carried;

  bool needsOrder() const;
};

/// Classifies the scalars that \p Loop assigns.
/// All that is not listed is private.
LoopScalars scalarsOf(const ir::For &Loop, const ir::VarSet &LiveAfter,
                      bool ReorderFloats);

/// Whether each parallel part of \p Loop may get a copy of \p V. A test of that
/// copy may then pass where the sequential loop's test would fail.
bool startsAfresh(const ir::For &Loop, const ir::Var *V);

/// The update that is all that \p List does to \p Memory, if there is one.
/// With \p Reads, it may also read places that no store names, which go there.
std::optional<Update> onlyUpdates(ir::Stmts List, const ir::Array *Memory,
                                  std::vector<ir::ExprRef> *Reads = nullptr);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_REDUCTIONS_H
