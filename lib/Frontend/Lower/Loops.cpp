//===- Loops.cpp - Loops of every kind ------------------------------------===//
//
// Each becomes Block{While{test; Block{body}; increment}}. Normalize finds the
// ones that can be counted.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

static LoopParts partsOf(const Stmt *S) {
  if (const auto *For = dyn_cast<ForStmt>(S))
    return {.Init = For->getInit(),
            .ConditionVariable = For->getConditionVariableDeclStmt(),
            .Condition = For->getCond(),
            .Increment = For->getInc(),
            .Body = For->getBody()};
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return {.ConditionVariable = While->getConditionVariableDeclStmt(),
            .Condition = While->getCond(),
            .Body = While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return {
        .Condition = Do->getCond(), .Body = Do->getBody(), .TestsLast = true};
  const auto *Range = cast<CXXForRangeStmt>(S);
  return {.Init = Range->getInit(),
          .Condition = Range->getCond(),
          .Increment = Range->getInc(),
          .Element = Range->getLoopVarStmt(),
          .Body = Range->getBody()};
}

void Lowering::loop(const Stmt *S) {
  LoopPlan Plan = Plans.lookup(S);
  Plans.erase(S);
  LoopParts Parts = partsOf(S);
  withOwnNames(!Plan.Counters.empty(), [&] {
    for (const ValueDecl *Counter : Plan.Counters)
      newVariable(Counter);
    statement(Parts.Init);
    if (const auto *Range = dyn_cast<CXXForRangeStmt>(S))
      for (const Stmt *Hidden :
           {Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
        statement(Hidden);
    for (const Clause &Reduction : Plan.Reductions)
      addReductions(Reduction, Plan.Hints);
    iterate(Parts, Plan);
  });
}

/// Runs \p Emit, and if \p Needed undoes the bindings that it makes.
void Lowering::withOwnNames(bool Needed, Action Emit) {
  if (!Needed)
    return Emit();
  llvm::SaveAndRestore Outer(Current->Variables);
  Emit();
}

/// Yields the condition for the While. A test that needs statements leaves by
/// itself instead.
ExprRef Lowering::loopTest(const LoopParts &Parts, const Jump &Exit) {
  if (!Parts.Condition)
    return ir::boolean(true);
  statement(Parts.ConditionVariable);
  ExprRef Holds = condition(Parts.Condition);
  if (Out.mark() == 0 || ir::asInt(Holds) == 1)
    return Holds;
  Out.branch(ir::negate(Holds), Out.collect([&] { jump(Exit, "break"); }));
  return ir::boolean(true);
}

void Lowering::iterate(const LoopParts &Parts, const LoopPlan &Plan) {
  Jump Exit = makeJump();
  ir::While Loop{.Condition = ir::boolean(true), .Hints = Plan.Hints};
  llvm::SaveAndRestore Innermost(InnermostLoop, &Loop.Hints);
  llvm::SaveAndRestore Independent(InIndependentLoop,
                                   InIndependentLoop || Plan.Hints.Independent);
  llvm::SaveAndRestore Shared(InGangLoop, InGangLoop || Plan.SharedByGangs);
  auto EmitBody = [&] {
    Jump Next = makeJump();
    llvm::SaveAndRestore Breaks(Current->Break, std::optional(Exit));
    llvm::SaveAndRestore Continues(Current->Continue, std::optional(Next));
    withOwnNames(!Plan.Privates.empty(), [&] {
      for (const Section &Item : Plan.Privates)
        privatize(Item, /*CopiesIn=*/false);
      Out.block(Next.Label, Out.collect([&] {
        scope([&] {
          statement(Parts.Element);
          statement(Parts.Body);
        });
      }));
    });
  };
  bool Repeats = true;
  if (Parts.TestsLast &&
      Parts.Condition->EvaluateAsBooleanCondition(Repeats, Context) &&
      !Repeats && !Parts.Condition->HasSideEffects(Context))
    return Out.block(Exit.Label, Out.collect(EmitBody));

  Loop.Stmts = Out.collect([&] {
    scope([&] {
      if (!Parts.TestsLast)
        Loop.Condition = loopTest(Parts, Exit);
      EmitBody();
      if (Parts.TestsLast) {
        ExprRef Ends = ir::negate(condition(Parts.Condition));
        Out.branch(Ends, Out.collect([&] { jump(Exit, "break"); }));
      }
      if (!Out.hasEnded())
        statement(Parts.Increment);
    });
  });
  Out.block(Exit.Label, Out.collect([&] { Out.add(std::move(Loop)); }));
}

} // namespace accc::frontend::lowering
