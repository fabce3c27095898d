//===- Statements.cpp - Branches and jumps --------------------------------===//
//
// Labels, of a switch or of forward gotos, end nested blocks:
//
//   a; L: b; M: c;     becomes     Block M { Block L { a } b } c
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Statements.h"

#include "Frontend/Lower/Core/Images.h"
#include "Frontend/Lower/Directives/Directives.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

static SmallVector<const Stmt *> statementsOf(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return SmallVector<const Stmt *>(Block->body());
  return {S};
}

/// The statement under one label, or null if \p S has none.
static const Stmt *underLabel(const Stmt *S) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    return underLabel(Attributed->getSubStmt());
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return Label->getSubStmt();
  const auto *Case = dyn_cast<SwitchCase>(S);
  return Case ? Case->getSubStmt() : nullptr;
}

namespace {

/// Statements that can be entered only at the first.
struct Segment {
  SmallVector<const Stmt *, 2> Labels;
  SmallVector<const Stmt *> Stmts;
  unsigned Entry = 0;
};

} // namespace

static std::vector<Segment> splitAtLabels(ArrayRef<const Stmt *> List) {
  std::vector<Segment> Segments(1);
  for (const Stmt *S : List) {
    if (underLabel(S))
      Segments.emplace_back();
    for (; const Stmt *Inner = underLabel(S); S = Inner) {
      while (const auto *Attributed = dyn_cast<AttributedStmt>(S))
        S = Attributed->getSubStmt();
      Segments.back().Labels.push_back(S);
    }
    Segments.back().Stmts.push_back(S);
  }
  return Segments;
}

static ExprRef matches(Lowering &L, const ExprRef &Selector,
                       const CaseStmt *Case) {
  auto Number = [&](const Expr *E) {
    return numberOf(APValue(E->EvaluateKnownConstInt(L.Context)), Selector->Ty);
  };
  if (!Case->getRHS())
    return ir::eq(Selector, Number(Case->getLHS()));
  return ir::both(ir::le(Number(Case->getLHS()), Selector),
                  ir::le(Selector, Number(Case->getRHS())));
}

/// \p MayBeSkipped: a label further on may still use the variables of dead
/// code.
static void straightLine(Lowering &L, ArrayRef<const Stmt *> List,
                         bool MayBeSkipped, ArrayRef<const LabelDecl *> Ahead) {
  for (const Stmt *S : List) {
    // No jump may pass the start of an object that has a destructor.
    for (const LabelDecl *Label : Ahead)
      L.frame().Labels[Label].Alive = L.Lives.count();
    if (!L.Out.hasEnded() || (MayBeSkipped && isa<DeclStmt>(S)))
      L.statement(S);
  }
}

void lowerSequence(Lowering &L, ArrayRef<const Stmt *> List,
                   const ExprRef &Selector, unsigned NoMatch) {
  std::vector<Segment> Segments = splitAtLabels(List);
  if (Segments.size() == 1 && !Selector)
    return straightLine(L, List, false, {});

  std::vector<const LabelDecl *> Ahead;
  ir::Body Done = L.Out.collect([&] {
    for (Segment &Part : llvm::drop_begin(Segments)) {
      Part.Entry = L.Out.makeLabel();
      ExprRef Chosen = ir::boolean(false);
      for (const Stmt *Label : Part.Labels)
        if (const auto *Named = dyn_cast<LabelStmt>(Label)) {
          L.frame().Labels[Named->getDecl()] = {Part.Entry, L.Lives.count()};
          Ahead.push_back(Named->getDecl());
        } else if (isa<DefaultStmt>(Label)) {
          NoMatch = Part.Entry;
        } else if (Selector) {
          Chosen =
              ir::either(Chosen, matches(L, Selector, cast<CaseStmt>(Label)));
        }
      if (ir::asInt(Chosen) != 0 && !L.Out.hasEnded())
        L.Out.branch(Chosen, L.Out.collect([&] { L.Out.leave(Part.Entry); }));
    }
    if (Selector && !L.Out.hasEnded())
      L.Out.leave(NoMatch);
  });
  for (const Segment &Part : Segments) {
    for (const Stmt *Label : Part.Labels)
      if (const auto *Named = dyn_cast<LabelStmt>(Label)) {
        L.frame().Labels.erase(Named->getDecl());
        std::erase(Ahead, Named->getDecl());
      }
    L.Out.hoistDeclarations(Done);
    Done = L.Out.collect([&] {
      L.Out.block(Part.Entry, std::move(Done));
      if (L.Errors.endsInError(Part.Stmts) &&
          llvm::none_of(Part.Stmts, llvm::IsaPred<DeclStmt>))
        L.Out.add(ir::Trap{});
      else
        straightLine(L, Part.Stmts, true, Ahead);
    });
  }
  L.Out.append(std::move(Done));
}

static void jump(Lowering &L, const std::optional<Jump> &Target,
                 StringRef Keyword) {
  if (!Target)
    return L.Obstacles.refuse(msg::JumpOutOfRegion(Keyword),
                              msg::FlagInsteadOfJump());
  L.Lives.leave(*Target);
}

static void ifStatement(Lowering &L, const IfStmt *S) {
  if (S->isConsteval())
    return L.statement(S->isNegatedConsteval() ? S->getThen() : S->getElse());
  L.statement(S->getInit());
  L.statement(S->getConditionVariableDeclStmt());
  L.choose(
      L.condition(S->getCond()),
      [&] {
        return L.Lives.scope([&] { L.statement(S->getThen()); }), Value();
      },
      [&] {
        return L.Lives.scope([&] { L.statement(S->getElse()); }), Value();
      });
}

static void switchStatement(Lowering &L, const SwitchStmt *S) {
  L.statement(S->getInit());
  L.statement(S->getConditionVariableDeclStmt());
  if (isAggregate(S->getCond()->getType()))
    return L.Obstacles.refuseType(S->getCond()->getType());
  ExprRef Selector = L.Out.stable(L.scalar(S->getCond()));
  SmallVector<const Stmt *> List = statementsOf(S->getBody());
  llvm::SmallPtrSet<const Stmt *, 16> Reachable;
  for (const Segment &Part : splitAtLabels(List))
    Reachable.insert_range(Part.Labels);
  for (const SwitchCase *Case = S->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    if (!Reachable.contains(Case))
      return L.Obstacles.refuse(msg::NestedCase("case"),
                                msg::PutCasesInSwitch());
  Jump Exit = L.Lives.makeJump();
  llvm::SaveAndRestore Breaks(L.frame().Break, std::optional(Exit));
  L.Out.block(Exit.Label, L.Out.collect([&] {
    L.Lives.scope([&] { lowerSequence(L, List, Selector, Exit.Label); });
  }));
}

static void dispatchStatement(Lowering &L, const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S))
    return L.Lives.scope([&] { L.discard(E); });
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    return L.Lives.scope([&] { lowerSequence(L, statementsOf(S)); });
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      declare(L, D);
    return;
  case Stmt::IfStmtClass:
    return L.Lives.scope([&] { ifStatement(L, cast<IfStmt>(S)); });
  case Stmt::SwitchStmtClass:
    return L.Lives.scope([&] { switchStatement(L, cast<SwitchStmt>(S)); });
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    return L.Lives.scope([&] { lowerLoop(L, S); });
  case Stmt::BreakStmtClass:
    return jump(L, L.frame().Break, "break");
  case Stmt::ContinueStmtClass:
    return jump(L, L.frame().Continue, "continue");
  case Stmt::ReturnStmtClass:
    if (!L.frame().Return)
      return jump(L, std::nullopt, "return");
    return lowerReturn(L, cast<ReturnStmt>(S));
  case Stmt::GotoStmtClass:
    if (auto Target = L.frame().Labels.find(cast<GotoStmt>(S)->getLabel());
        Target != L.frame().Labels.end())
      return jump(L, Target->second, "goto");
    return L.Obstacles.refuse(msg::Goto("goto"), msg::UseLoopForGoto());
  case Stmt::LabelStmtClass:
    return L.statement(cast<LabelStmt>(S)->getSubStmt());
  case Stmt::AttributedStmtClass:
    return L.statement(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    // A throw sends the region back to the host, which runs the handler.
    return L.statement(cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return L.statement(cast<SwitchCase>(S)->getSubStmt());
  default:
    return L.Obstacles.refuse(isa<AsmStmt>(S) ? msg::Assembly()
                                              : msg::UnsupportedStatement(),
                              msg::WritePlainCode());
  }
}

void Lowering::statement(const Stmt *S) {
  if (!S || Obstacles.skipsLibraryCall())
    return;
  llvm::SaveAndRestore At(Out.Here, userPlaceOf(S->getBeginLoc()));
  auto Own = Lives.beginStatement();
  if (std::optional<Construct> Inner = Site.Lookup(S))
    lowerDirective(*this, *Inner);
  else if (Errors.endsInError(S))
    Out.add(ir::Trap{});
  else
    dispatchStatement(*this, S);
}

} // namespace accc::frontend::lowering
