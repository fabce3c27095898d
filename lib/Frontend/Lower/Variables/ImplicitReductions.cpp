//===- ImplicitReductions.cpp - Reductions that lack their clause ---------===//

#include "Frontend/Lower/Variables/ImplicitReductions.h"

using namespace clang;

namespace accc::frontend::lowering {

/// Whether each of several gangs runs all of \p Loop, on copies of its own.
static bool isRepeatedByGangs(const LoweringSite &Site, const Directive &Loop) {
  using enum ClauseKind;
  const Clause *Gangs = Site.Compute.Pragma.find(NumGangs);
  return Gangs && !Loop.find(Gang) &&
         (Loop.find(Worker) || Loop.find(Vector) || Loop.find(Seq)) &&
         llvm::any_of(Gangs->Args, [&](const Operand &Count) {
           Expr::EvalResult Known;
           return !Count.Value ||
                  !Count.Value->EvaluateAsInt(Known, Site.Context) ||
                  Known.Val.getInt() != 1;
         });
}

/// An iteration that is said to be independent has no use for an earlier one's
/// value, unless the two are making a result together.
static bool accumulates(const Role &Own, bool IsIndependent) {
  if (Own.HasClause || Own.Changed.isInvalid())
    return false;
  return Own.ReadsFirst ? !Own.IsRead || IsIndependent
                        : !Own.IsRead && !Own.IsTested && !Own.IsOverwritten;
}

VariableSet implicitReductions(
    const LoweringSite &Site, const Roles &Overall,
    llvm::function_ref<void(LoopTest, LoopVisitor)> ForEachLoop) {
  VariableSet Found, InOrder;
  auto Search = [&](const Directive &Loop, const Roles &Inside) {
    if (isRepeatedByGangs(Site, Loop))
      return;
    for (const auto &[Variable, Own] : Inside) {
      // A pointer that walks along an array is no result.
      if (!accumulates(Own, isIndependent(Site, Loop)) ||
          (Own.IsRead && Variable->getType()->isPointerType()))
        continue;
      // A gang's own copy will do for what it sums in order and then uses.
      bool ServesGang =
          Loop.find(ClauseKind::Seq) && Overall.lookup(Variable).IsRead;
      (ServesGang ? InOrder : Found).insert(Variable);
    }
  };
  ForEachLoop([](const Directive &) { return true; }, Search);
  if (InOrder.empty())
    return Found;
  ForEachLoop([](const Directive &Loop) { return !Loop.find(ClauseKind::Seq); },
              [&](const Directive &, const Roles &Inside) {
                for (const auto &[Variable, Own] : Inside)
                  if (InOrder.contains(Variable) && Own.Changed.isValid())
                    Found.insert(Variable);
              });
  return Found;
}

VariableSet implicitReductions(const LoweringSite &Site) {
  if (Site.Compute.Pragma.Kind != DirectiveKind::Parallel)
    return {};
  return implicitReductions(Site, rolesIn(Site),
                            [&](LoopTest Test, LoopVisitor Visit) {
                              forEachLoop(Site, Test, Visit);
                            });
}

} // namespace accc::frontend::lowering
