//===- LoopDirectives.h - What directives say about loops -------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_DIRECTIVES_LOOPDIRECTIVES_H
#define ACCC_FRONTEND_LOWER_DIRECTIVES_LOOPDIRECTIVES_H

#include "Frontend/Lower/Variables/Traces.h"

#include "llvm/Support/SaveAndRestore.h"

namespace accc::frontend::lowering {

class Lowering;

/// What directives say about a loop that is yet to be lowered.
struct LoopPlan {
  ir::LoopHints Hints;
  bool SharedByGangs = false;
  std::vector<Clause> Reductions;
  /// Private to each iteration, and to the loop as a whole.
  std::vector<Section> Privates;
  std::vector<const clang::ValueDecl *> Counters;
};

class LoopDirectives {
public:
  /// The loops around the code that is being lowered.
  struct Enclosing {
    ir::LoopHints *Innermost = nullptr;
    bool AnyIndependent = false;
    bool AnySharedByGangs = false;
  };

  explicit LoopDirectives(Lowering &L) : L(L) {}

  /// Makes a plan for each loop that \p Loop governs.
  void plan(const Construct &Loop);
  /// Empty for a loop that no directive governs.
  LoopPlan takePlan(const clang::Stmt *Loop);
  /// Code lies in the loop that has \p Hints for as long as the result lives.
  [[nodiscard]] llvm::SaveAndRestore<Enclosing> enter(const LoopPlan &Plan,
                                                      ir::LoopHints &Hints);
  /// Gives the items of a `cache` directive to the innermost loop.
  void cache(const Directive &Pragma);

  bool isInLoop() const { return Around.Innermost; }
  bool isInIndependentLoop() const { return Around.AnyIndependent; }
  void noteGangLoop() { HasGangLoop = true; }
  bool hasGangLoop() const { return HasGangLoop; }
  const std::vector<DirectedLoop> &directed() const { return Directed; }

private:
  Lowering &L;
  llvm::DenseMap<const clang::Stmt *, LoopPlan> Plans;
  std::vector<DirectedLoop> Directed;
  Enclosing Around;
  bool HasGangLoop = false;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_DIRECTIVES_LOOPDIRECTIVES_H
