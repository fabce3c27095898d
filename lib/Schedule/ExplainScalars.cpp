//===- ExplainScalars.cpp - Variables that tie iterations together --------===//

#include "IR/Messages.h"
#include "Schedule/Blocker.h"
#include "Schedule/Explain.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static Cure cureScalar(const Planner &P, const For &Loop, const Var *V,
                       bool WrittenFirst) {
  std::string Name = nameOf(V);
  if (!P.Opts.ReorderFloats) {
    LoopScalars Freely = scalarsOf(Loop, {}, true);
    for (const Reduction &R : Freely.Reductions)
      if (R.Variable == V) {
        std::string Operator = clauseOperator(R.Step.Operator);
        return {msg::AddReduction(Operator, Name),
                "reduction(" + Operator + ":" + Name + ")"};
      }
    if (!llvm::is_contained(Freely.Carried, V))
      return {msg::DropIeee()};
  }
  For Vouched = Loop;
  Vouched.Hints.Independent = true;
  LoopScalars Unshielded = scalarsOf(Vouched, {}, P.Opts.ReorderFloats);
  if (llvm::any_of(Unshielded.Reductions,
                   [&](auto &R) { return R.Variable == V; }))
    return Cure::independent(msg::VouchForGuarded(Name));
  if (WrittenFirst && isIdentifier(Name) && !picksArray(V))
    return {msg::AddPrivate(Name, Name), "private(" + Name + ")"};
  return {msg::SetInEachIteration(Name), "", true};
}

Blocker explainScalar(const Planner &P, const Stmt &S, const Var *V) {
  const For &Loop = *S.as<For>();
  std::optional<Location> Written, Read;
  bool WrittenFirst = false;
  forEachStmt(Loop.Stmts, [&](const Stmt &Part) {
    if (!Read && llvm::any_of(exprsOf(Part), [&](const ExprRef &E) {
          return E && mentions(E, V);
        })) {
      WrittenFirst = Written.has_value();
      Read = Part.Where.Line ? Part.Where : S.Where;
    }
    if (varSetBy(Part) == V)
      Written = Part.Where.Line ? Part.Where : S.Where;
  });
  // All of a library's code stands at the call, and its names are not the
  // user's.
  if (Written == S.Where && llvm::none_of(P.R.Entry, [&](const Input &In) {
        return In.Target->Name == V->Name;
      }))
    return {msg::RunningValue(),
            {S.Where, msg::StepTakesResult()},
            {msg::CombineAssociatively()}};
  std::string Name = nameOf(V);
  // The tests of a pointer's tag have no text, but its accesses do.
  if (picksArray(V))
    for (const Access &A : accessesOf(Loop.Stmts))
      if (llvm::StringRef(A.Place->Spelling).starts_with(Name + "[")) {
        Read = placeOf(A);
        break;
      }
  Mark From = earlierEnd(Written.value_or(S.Where), Name, true);
  Mark To =
      laterEnd(Read.value_or(S.Where), Name, false, msg::InLaterIteration());
  return {msg::CarriedDependence(Name),
          {S.Where,
           msg::ScalarReadLater(phraseFor(From), To.Where.Line),
           {},
           {From, To}},
          cureScalar(P, Loop, V, WrittenFirst)};
}

} // namespace accc::schedule
