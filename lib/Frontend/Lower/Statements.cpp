//===- Statements.cpp - Branches and jumps --------------------------------===//
//
// Labels, of a switch or of forward gotos, end nested blocks:
//
//   a; L: b; M: c;     becomes     Block M { Block L { a } b } c
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"

namespace accc::frontend::lowering {

static SmallVector<const Stmt *> statementsOf(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return SmallVector<const Stmt *>(Block->body());
  return {S};
}

void Lowering::statement(const Stmt *S) {
  if (!S || LibraryRefused)
    return;
  llvm::SaveAndRestore At(Out.Here, userPlaceOf(S));
  llvm::SaveAndRestore Own(Temporaries);
  if (std::optional<Construct> Inner = Site.Lookup(S))
    directive(*Inner);
  else if (Errors.endsInError(S))
    Out.add(ir::Trap{});
  else
    dispatchStatement(S);
}

void Lowering::dispatchStatement(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S))
    return scope([&] { discard(E); });
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    return scope([&] { sequence(statementsOf(S)); });
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      declare(D);
    return;
  case Stmt::IfStmtClass:
    return scope([&] { ifStatement(cast<IfStmt>(S)); });
  case Stmt::SwitchStmtClass:
    return scope([&] { switchStatement(cast<SwitchStmt>(S)); });
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    return scope([&] { loop(S); });
  case Stmt::BreakStmtClass:
    return jump(Current->Break, "break");
  case Stmt::ContinueStmtClass:
    return jump(Current->Continue, "continue");
  case Stmt::ReturnStmtClass:
    return returnFrom(cast<ReturnStmt>(S));
  case Stmt::GotoStmtClass:
    if (auto Target = Current->Labels.find(cast<GotoStmt>(S)->getLabel());
        Target != Current->Labels.end())
      return jump(Target->second, "goto");
    return refuse(msg::Goto("goto"), msg::UseLoopForGoto());
  case Stmt::LabelStmtClass:
    return statement(cast<LabelStmt>(S)->getSubStmt());
  case Stmt::AttributedStmtClass:
    return statement(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    // A throw sends the region back to the host, which runs the handler.
    return statement(cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return statement(cast<SwitchCase>(S)->getSubStmt());
  default:
    return refuse(isa<AsmStmt>(S) ? msg::Assembly()
                                  : msg::UnsupportedStatement(),
                  msg::WritePlainCode());
  }
}

void Lowering::jump(const std::optional<Jump> &Target, StringRef Keyword) {
  if (!Target)
    return refuse(msg::JumpOutOfRegion(Keyword), msg::FlagInsteadOfJump());
  runCleanups(Target->Cleanups);
  Out.leave(Target->Label);
}

void Lowering::ifStatement(const IfStmt *S) {
  if (S->isConsteval())
    return statement(S->isNegatedConsteval() ? S->getThen() : S->getElse());
  statement(S->getInit());
  statement(S->getConditionVariableDeclStmt());
  choose(
      condition(S->getCond()),
      [&] { return scope([&] { statement(S->getThen()); }), Value(); },
      [&] { return scope([&] { statement(S->getElse()); }), Value(); });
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

void Lowering::switchStatement(const SwitchStmt *S) {
  statement(S->getInit());
  statement(S->getConditionVariableDeclStmt());
  ExprRef Selector = Out.stable(scalar(S->getCond()));
  SmallVector<const Stmt *> List = statementsOf(S->getBody());
  llvm::SmallPtrSet<const Stmt *, 16> Reachable;
  for (const Segment &Part : splitAtLabels(List))
    Reachable.insert_range(Part.Labels);
  for (const SwitchCase *Case = S->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    if (!Reachable.contains(Case))
      return refuse(msg::NestedCase("case"), msg::PutCasesInSwitch());
  Jump Exit = makeJump();
  llvm::SaveAndRestore Breaks(Current->Break, std::optional(Exit));
  Out.block(Exit.Label, Out.collect([&] {
    scope([&] { sequence(List, Selector, Exit.Label); });
  }));
}

ExprRef Lowering::matches(const ExprRef &Selector, const CaseStmt *Case) {
  auto Number = [&](const Expr *E) {
    return numberOf(APValue(E->EvaluateKnownConstInt(Context)), Selector->Ty);
  };
  if (!Case->getRHS())
    return ir::eq(Selector, Number(Case->getLHS()));
  return ir::both(ir::le(Number(Case->getLHS()), Selector),
                  ir::le(Selector, Number(Case->getRHS())));
}

/// \p MayBeSkipped: a label further on may still use the variables of dead
/// code.
void Lowering::straightLine(ArrayRef<const Stmt *> List, bool MayBeSkipped,
                            ArrayRef<const LabelDecl *> Ahead) {
  for (const Stmt *S : List) {
    // No jump may pass the start of an object that has a destructor.
    for (const LabelDecl *Label : Ahead)
      Current->Labels[Label].Cleanups = Cleanups.size();
    if (!Out.hasEnded() || (MayBeSkipped && isa<DeclStmt>(S)))
      statement(S);
  }
}

/// With a \p Selector, starts at the matching case, or leaves \p NoMatch.
void Lowering::sequence(ArrayRef<const Stmt *> List, const ExprRef &Selector,
                        unsigned NoMatch) {
  std::vector<Segment> Segments = splitAtLabels(List);
  if (Segments.size() == 1 && !Selector)
    return straightLine(List, false, {});

  std::vector<const LabelDecl *> Ahead;
  ir::Body Done = Out.collect([&] {
    for (Segment &Part : llvm::drop_begin(Segments)) {
      Part.Entry = Out.makeLabel();
      ExprRef Chosen = ir::boolean(false);
      for (const Stmt *Label : Part.Labels)
        if (const auto *Named = dyn_cast<LabelStmt>(Label)) {
          Current->Labels[Named->getDecl()] = {Part.Entry, Cleanups.size()};
          Ahead.push_back(Named->getDecl());
        } else if (isa<DefaultStmt>(Label)) {
          NoMatch = Part.Entry;
        } else if (Selector) {
          Chosen = ir::either(Chosen, matches(Selector, cast<CaseStmt>(Label)));
        }
      if (ir::asInt(Chosen) != 0 && !Out.hasEnded())
        Out.branch(Chosen, Out.collect([&] { Out.leave(Part.Entry); }));
    }
    if (Selector && !Out.hasEnded())
      Out.leave(NoMatch);
  });
  for (const Segment &Part : Segments) {
    for (const Stmt *Label : Part.Labels)
      if (const auto *Named = dyn_cast<LabelStmt>(Label)) {
        Current->Labels.erase(Named->getDecl());
        std::erase(Ahead, Named->getDecl());
      }
    Out.hoistDeclarations(Done);
    Done = Out.collect([&] {
      Out.block(Part.Entry, std::move(Done));
      if (Errors.endsInError(Part.Stmts) &&
          llvm::none_of(Part.Stmts, llvm::IsaPred<DeclStmt>))
        Out.add(ir::Trap{});
      else
        straightLine(Part.Stmts, true, Ahead);
    });
  }
  Out.append(std::move(Done));
}

} // namespace accc::frontend::lowering
