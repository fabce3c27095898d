//===- Loops.cpp - Loops of every kind ------------------------------------===//
//
// Each becomes Block{While{test; Block{body}; increment}}. Normalize finds the
// ones that can be counted.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Statements.h"

#include "Frontend/Lower/Directives/Directives.h"

namespace accc::frontend::lowering {

namespace {

/// The pieces of any kind of loop.
struct LoopParts {
  const Stmt *Init = nullptr;
  const Stmt *ConditionVariable = nullptr;
  const Expr *Condition = nullptr;
  const Expr *Increment = nullptr;
  /// The variable of a range-based loop.
  const Stmt *Element = nullptr;
  const Stmt *Body = nullptr;
  bool TestsLast = false;
};

} // namespace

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

/// Runs \p Emit, and if \p Needed undoes the bindings that it makes.
static void withOwnNames(Lowering &L, bool Needed, Action Emit) {
  if (!Needed)
    return Emit();
  llvm::SaveAndRestore Outer(L.frame().Variables);
  Emit();
}

/// Yields the condition for the While. A test that needs statements leaves by
/// itself instead.
static ExprRef loopTest(Lowering &L, const LoopParts &Parts, const Jump &Exit) {
  if (!Parts.Condition)
    return ir::boolean(true);
  L.statement(Parts.ConditionVariable);
  ExprRef Holds = L.condition(Parts.Condition);
  if (L.Out.mark() == 0 || ir::asInt(Holds) == 1)
    return Holds;
  L.Out.branch(ir::negate(Holds), L.Out.collect([&] { L.Lives.leave(Exit); }));
  return ir::boolean(true);
}

static void iterate(Lowering &L, const LoopParts &Parts, const LoopPlan &Plan) {
  Jump Exit = L.Lives.makeJump();
  ir::While Loop{.Condition = ir::boolean(true), .Hints = Plan.Hints};
  auto Inside = L.Loops.enter(Plan, Loop.Hints);
  auto EmitBody = [&] {
    Jump Next = L.Lives.makeJump();
    llvm::SaveAndRestore Breaks(L.frame().Break, std::optional(Exit));
    llvm::SaveAndRestore Continues(L.frame().Continue, std::optional(Next));
    withOwnNames(L, !Plan.Privates.empty(), [&] {
      for (const Section &Item : Plan.Privates)
        privatize(L, Item, /*CopiesIn=*/false);
      L.Out.block(Next.Label, L.Out.collect([&] {
        L.Lives.scope([&] {
          L.statement(Parts.Element);
          L.statement(Parts.Body);
        });
      }));
    });
  };
  bool Repeats = true;
  if (Parts.TestsLast &&
      Parts.Condition->EvaluateAsBooleanCondition(Repeats, L.Context) &&
      !Repeats && !Parts.Condition->HasSideEffects(L.Context))
    return L.Out.block(Exit.Label, L.Out.collect(EmitBody));

  Loop.Stmts = L.Out.collect([&] {
    L.Lives.scope([&] {
      if (!Parts.TestsLast)
        Loop.Condition = loopTest(L, Parts, Exit);
      EmitBody();
      if (Parts.TestsLast) {
        ExprRef Ends = ir::negate(L.condition(Parts.Condition));
        L.Out.branch(Ends, L.Out.collect([&] { L.Lives.leave(Exit); }));
      }
      if (!L.Out.hasEnded())
        L.statement(Parts.Increment);
    });
  });
  L.Out.block(Exit.Label, L.Out.collect([&] { L.Out.add(std::move(Loop)); }));
}

void lowerLoop(Lowering &L, const Stmt *S) {
  LoopPlan Plan = L.Loops.takePlan(S);
  LoopParts Parts = partsOf(S);
  withOwnNames(L, !Plan.Counters.empty(), [&] {
    for (const ValueDecl *Counter : Plan.Counters)
      newVariable(L, Counter);
    L.statement(Parts.Init);
    if (const auto *Range = dyn_cast<CXXForRangeStmt>(S))
      for (const Stmt *Hidden :
           {Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
        L.statement(Hidden);
    for (const Clause &Reduction : Plan.Reductions)
      addReductions(L, Reduction, Plan.Hints);
    iterate(L, Parts, Plan);
  });
}

} // namespace accc::frontend::lowering
