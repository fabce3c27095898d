//===- StatusFlow.cpp - The liveness of errno and the float flags ---------===//

#include "Frontend/StatusFlow.h"

#include "Frontend/StatusCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend::status {

using Path = SmallVector<const Stmt *>;

/// Whether \p Child, a part of \p S, runs each time that \p S does.
static bool alwaysRuns(const Stmt *Child, const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return Child != If->getThen() && Child != If->getElse();
  if (const auto *Operator = dyn_cast<BinaryOperator>(S))
    return !Operator->isLogicalOp() || Child == Operator->getLHS();
  if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt,
          AbstractConditionalOperator, CXXTryStmt, LambdaExpr>(S))
    return Child == *S->child_begin() && !isa<CXXTryStmt, LambdaExpr>(S);
  return true;
}

static bool dropsResult(const Stmt *Child, const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return Child != If->getCond();
  return isa<CompoundStmt, ForStmt, LabelStmt, SwitchCase>(S);
}

StatusFlow::StatusFlow(const Unit &U, Status What) : U(U), What(What) {
  for (const FunctionDecl *Function : U.Functions)
    anyPart(Function->getBody(), [&](const Stmt *S) {
      IsRead |= reads(S);
      noteOutcome(S);
      if (const FunctionDecl *Callee = functionIn(S))
        Uses[Callee->getCanonicalDecl()].push_back({Function, S});
      return false;
    });
}

const Stmt *StatusFlow::readerAfter(const FunctionDecl *Function,
                                    const Stmt *Start) {
  if (!IsRead)
    return nullptr;
  if (Liveness Own = after({Function, Start});
      Own.Reader || !Own.outlivesFunction())
    return Own.Reader;
  auto [Entry, IsNew] = ReadersInCallers.try_emplace(Function);
  const Stmt *&Reader = Entry->second;
  if (IsNew)
    ascend(Function, Start, [&](Occurrence Place) {
      Liveness Rest = after(Place);
      Reader = Reader ? Reader : Rest.Reader;
      return !Reader && Rest.outlivesFunction();
    });
  return Reader;
}

bool StatusFlow::isReadWithin(const FunctionDecl *Function, const Stmt *Start) {
  const Stmt *Reader = IsRead ? after({Function, Start}).Reader : nullptr;
  return Reader && !pathTo(Reader, Function->getBody()).empty();
}

const Stmt *StatusFlow::readerForOtherFiles(const FunctionDecl *Function) {
  return IsRead && Function->isExternallyVisible() && !Function->isMain() &&
                 !Function->isInlined() &&
                 !Uses.contains(Function->getCanonicalDecl())
             ? ofCall(Function).Reader
             : nullptr;
}

Occurrence StatusFlow::clearingBefore(const FunctionDecl *Function,
                                      const Stmt *Start) {
  if (!IsRead)
    return {};
  if (const Stmt *Own = lastUseBefore({Function, Start}))
    return {Function, clearsErrno(Own) ? Own : nullptr};
  auto [Entry, IsNew] = ClearingsInCallers.try_emplace(Function);
  Occurrence &Found = Entry->second;
  if (IsNew)
    ascend(Function, Start, [&](Occurrence Place) {
      const Stmt *Last = lastUseBefore(Place);
      if (Last && clearsErrno(Last))
        Found = {Place.first, Last};
      return !Last;
    });
  return Found;
}

const Stmt *StatusFlow::lastUseBefore(Occurrence Place) {
  auto [Entry, IsNew] = LastUses.try_emplace(Place);
  if (!IsNew)
    return Entry->second;
  Path Around = pathTo(Place.second, Place.first->getBody());
  for (size_t Level = 1; Level < Around.size(); ++Level) {
    auto Siblings = Around[Level]->children();
    Path Earlier(Siblings.begin(), find(Siblings, Around[Level - 1]));
    for (const Stmt *S : reverse(Earlier))
      if (anyPart(S, isErrno))
        return Entry->second = S;
  }
  return nullptr;
}

void StatusFlow::noteOutcome(const Stmt *S) {
  if (What != Status::Errno)
    return;
  if (const auto *Store = dyn_cast<BinaryOperator>(S);
      Store && Store->isAssignmentOp() && anyPart(Store->getRHS(), mayFail))
    if (const Decl *Target = Store->getLHS()->getReferencedDeclOfCallee())
      Outcomes.insert(Target);
  if (const auto *Group = dyn_cast<DeclStmt>(S);
      Group && anyPart(Group, mayFail))
    Outcomes.insert_range(Group->decls());
}

bool StatusFlow::testsOutcome(const Expr *Condition) const {
  return anyPart(Condition, [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    const auto *Operator = dyn_cast<UnaryOperator>(S);
    const auto *Cast = dyn_cast<CastExpr>(S);
    const Expr *Tested = Operator && Operator->getOpcode() == UO_LNot
                             ? Operator->getSubExpr()
                             : Condition;
    return mayFail(S) || Tested->getType()->isPointerType() ||
           (Cast && is_contained({CK_NullToPointer, CK_PointerToBoolean},
                                 Cast->getCastKind())) ||
           (E && Outcomes.contains(E->getReferencedDeclOfCallee()));
  });
}

void StatusFlow::ascend(const FunctionDecl *Function, const Stmt *Start,
                        function_ref<bool(Occurrence)> Visit) {
  SetVector<Occurrence> Places;
  Places.insert({Function, Start});
  for (size_t Next = 0; Next < Places.size(); ++Next) {
    const FunctionDecl *Holder = Places[Next].first;
    if (!Visit(Places[Next]))
      continue;
    Places.insert_range(Uses.lookup(Holder->getCanonicalDecl()));
    // A generic lambda goes by its template, and an override by its base.
    if (const FunctionTemplateDecl *Generic = Holder->getPrimaryTemplate())
      Places.insert_range(
          Uses.lookup(Generic->getTemplatedDecl()->getCanonicalDecl()));
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Holder))
      for (const CXXMethodDecl *Base : Method->overridden_methods())
        Places.insert_range(Uses.lookup(Base->getCanonicalDecl()));
  }
}

bool StatusFlow::reads(const Stmt *S) const {
  return What == Status::Flags
             ? calls(S, {"fetestexcept", "fegetexceptflag", "feupdateenv"})
             : isErrno(S) || reportsErrno(S);
}

bool StatusFlow::overwrites(const Stmt *S) const {
  if (What != Status::Flags)
    return setsErrno(S);
  if (!calls(S, {"feclearexcept"}))
    return false;
  // C has five flags.
  std::optional<APSInt> Cleared =
      cast<CallExpr>(S)->getArg(0)->getIntegerConstantExpr(U.Context);
  return Cleared && Cleared->popcount() >= 5;
}

Liveness StatusFlow::ofCall(const FunctionDecl *Callee) {
  Callee = Callee ? Callee->getDefinition() : nullptr;
  if (!U.Functions.contains(Callee))
    return {};
  // A call from within itself adds nothing.
  if (Calls.try_emplace(Callee).second) {
    Liveness Whole = of(Callee->getBody());
    Calls[Callee] = {Whole.Reader, !Whole.outlivesFunction()};
  }
  return Calls[Callee];
}

Liveness StatusFlow::of(const Stmt *S, bool IsDropped) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return {};
  if (reads(S))
    return {.Reader = S};
  if (overwrites(S))
    return {.Overwritten = true};
  Liveness Result;
  for (const Stmt *Child : S->children())
    Result = (isa_and_present<SwitchCase>(Child) ? Result.orSkipped()
                                                 : Result.arriveAt(Child))
                 .then(ofPart(Child, S))
                 .finish(S);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    Result = Result.then(ofCall(Call->getDirectCallee()));
  else
    Result = Result.then(ofCall(functionIn(S)).orSkipped());
  bool Breaks = isa<BreakStmt, ContinueStmt>(S),
       Leaves = isa<ReturnStmt, GotoStmt, IndirectGotoStmt, CXXThrowExpr>(S);
  bool Fails = What == Status::Errno && !IsDropped && mayFail(S);
  Result.MayBreak &= !isLoop(S);
  return Result.then({nullptr, Fails || Breaks || Leaves, Breaks, Leaves});
}

Liveness StatusFlow::ofPart(const Stmt *Child, const Stmt *S) {
  Liveness Part = of(Child, dropsResult(Child, S));
  // As in `if (!file) die()`, wherever the file was opened.
  if (const auto *If = dyn_cast<IfStmt>(S);
      If && What == Status::Errno && Part.Reader && !alwaysRuns(Child, S) &&
      (reportsErrno(Part.Reader) || Errors.endsInError(Child)) &&
      testsOutcome(If->getCond()))
    Part.Reader = nullptr;
  return alwaysRuns(Child, S) ? Part : Part.orSkipped();
}

Liveness StatusFlow::ofLoop(const Stmt *Loop) {
  if (!Loops.contains(Loop))
    Loops.try_emplace(Loop, of(Loop));
  return Loops[Loop];
}

Liveness StatusFlow::after(Occurrence Place) {
  if (auto Known = Rests.find(Place); Known != Rests.end())
    return Known->second;
  Path Around = pathTo(Place.second, Place.first->getBody());
  Liveness Result;
  for (size_t Level = 1; Level < Around.size(); ++Level) {
    const Stmt *Done = Around[Level - 1], *Parent = Around[Level];
    if (isa<IfStmt>(Parent) && !alwaysRuns(Done, Parent))
      continue;
    Result = Result.finish(Parent);
    for (auto Next = std::next(find(Parent->children(), Done));
         Next != Parent->child_end(); ++Next)
      if (Result = Result.arriveAt(*Next); !Result.isSettled())
        Result = Result.then(ofPart(*Next, Parent));
    if (isLoop(Parent))
      Result = Result.finish(Parent).then(ofLoop(Parent).orSkipped());
    // The region may be in an argument of the call.
    if (const auto *Call = dyn_cast<CallExpr>(Parent);
        Call && Done != Call->getCallee())
      Result = Result.then(ofCall(Call->getDirectCallee()).orSkipped());
  }
  return Rests[Place] = Result;
}

} // namespace accc::frontend::status
