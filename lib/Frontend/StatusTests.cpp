//===- StatusTests.cpp - Code that reads errno or the float flags ---------===//

#include "Frontend/StatusTests.h"

#include "Frontend/Lower/ErrorPaths.h"
#include "Frontend/StatusCode.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Walk.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

using namespace status;

namespace {

enum class Status {
  /// Any function of the library may change it, so a read after a call whose
  /// result is used is about that call, as in `if (!fopen(...)) perror(...)`.
  Errno,
  /// The program has set it to 0, and so means to see any later error.
  ClearedErrno,
  Flags
};

bool isLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

/// What running some code does to the status from before it.
struct Fate {
  /// May read it.
  const Stmt *Reader = nullptr;
  /// On every path that comes to the end of the code.
  bool Overwritten = false;
  /// A break or continue, or any other jump, may carry it away.
  bool MayBreak = false, MayLeave = false;

  bool isSettled() const { return Reader || Overwritten; }
  Fate then(Fate Next) const {
    if (isSettled())
      return *this;
    return {Next.Reader, Next.Overwritten, MayBreak || Next.MayBreak,
            MayLeave || Next.MayLeave};
  }
  Fate orSkipped() const { return {Reader, false, MayBreak, MayLeave}; }
  /// Joins the jumps that may land at \p S.
  Fate arriveAt(const Stmt *S) const {
    return MayLeave && isa_and_present<LabelStmt, CXXCatchStmt>(S) ? orSkipped()
                                                                   : *this;
  }
  /// Joins the jumps that end \p S, or a round of it.
  Fate finish(const Stmt *S) const {
    return MayBreak && (isLoop(S) || isa<SwitchStmt>(S)) ? orSkipped() : *this;
  }
  bool outlivesFunction() const { return !Overwritten || MayLeave; }
};

/// From a statement out to its function's body.
using Path = SmallVector<const Stmt *, 8>;

bool findPath(const Stmt *From, const Stmt *To, Path &Found) {
  if (!From || (From != To && none_of(From->children(), [&](const Stmt *Child) {
                  return findPath(Child, To, Found);
                })))
    return false;
  Found.push_back(From);
  return true;
}

/// Whether \p Child, a part of \p S, runs each time that \p S does.
bool alwaysRuns(const Stmt *Child, const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return Child != If->getThen() && Child != If->getElse();
  if (const auto *Operator = dyn_cast<BinaryOperator>(S))
    return !Operator->isLogicalOp() || Child == Operator->getLHS();
  if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt,
          AbstractConditionalOperator, CXXTryStmt, LambdaExpr>(S))
    return Child == *S->child_begin() && !isa<CXXTryStmt, LambdaExpr>(S);
  return true;
}

bool dropsResult(const Stmt *Child, const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return Child != If->getCond();
  return isa<CompoundStmt, ForStmt, LabelStmt, SwitchCase>(S);
}

bool mayReportError(const ir::Expr &E) {
  return ir::has(E.Callee, ir::trait::SetsErrno);
}

/// A routine of another file may do anything.
bool mayDo(const ir::Region &R, function_ref<bool(const ir::Expr &)> Test) {
  return ir::anyStmt(R.Stmts, [&](const ir::Stmt &S) {
    return ir::asEffect(S, ir::Intrinsic::CallRoutine) ||
           any_of(ir::exprsOf(S),
                  [&](const ir::ExprRef &E) { return ir::anyNode(E, Test); });
  });
}

} // namespace

/// A statement, with the function that holds it.
using Mention = std::pair<const FunctionDecl *, const Stmt *>;

/// Follows one status through the functions of a file.
class StatusTests::Flow {
public:
  Flow(const Unit &U, Status What) : U(U), What(What) {
    for (const FunctionDecl *Function : U.Functions)
      anyPart(Function->getBody(), [&](const Stmt *S) {
        IsRead |= reads(S);
        noteOutcome(S);
        if (const FunctionDecl *Callee = functionIn(S))
          Mentions[Callee->getCanonicalDecl()].push_back({Function, S});
        return false;
      });
  }

  /// What may read the status that \p Start, in \p Function, leaves.
  const Stmt *readerAfter(const FunctionDecl *Function, const Stmt *Start) {
    if (!IsRead)
      return nullptr;
    if (Fate Own = after({Function, Start});
        Own.Reader || !Own.outlivesFunction())
      return Own.Reader;
    auto [Entry, IsNew] = ReadersInCallers.try_emplace(Function);
    const Stmt *&Reader = Entry->second;
    if (IsNew)
      ascend(Function, Start, [&](Mention Place) {
        Fate Rest = after(Place);
        Reader = Reader ? Reader : Rest.Reader;
        return !Reader && Rest.outlivesFunction();
      });
    return Reader;
  }

  /// Whether \p Function itself may read it.
  bool isReadWithin(const FunctionDecl *Function, const Stmt *Start) {
    const Stmt *Reader = IsRead ? after({Function, Start}).Reader : nullptr;
    return Reader && !pathTo({Function, Reader}).empty();
  }

  /// What may read the status that \p Function is called with, if this file has
  /// no call of it.
  const Stmt *readerForOtherFiles(const FunctionDecl *Function) {
    return IsRead && Function->isExternallyVisible() && !Function->isMain() &&
                   !Function->isInlined() &&
                   !Mentions.contains(Function->getCanonicalDecl())
               ? ofCall(Function).Reader
               : nullptr;
  }

  /// Where errno may have been cleared, and not read, on the way to \p Start.
  Mention clearingBefore(const FunctionDecl *Function, const Stmt *Start) {
    if (!IsRead)
      return {};
    if (const Stmt *Own = lastUseBefore({Function, Start}))
      return {Function, clearsErrno(Own) ? Own : nullptr};
    auto [Entry, IsNew] = ClearingsInCallers.try_emplace(Function);
    Mention &Found = Entry->second;
    if (IsNew)
      ascend(Function, Start, [&](Mention Place) {
        const Stmt *Last = lastUseBefore(Place);
        if (Last && clearsErrno(Last))
          Found = {Place.first, Last};
        return !Last;
      });
    return Found;
  }

private:
  static Path pathTo(Mention Place) {
    Path Around;
    findPath(Place.first->getBody(), Place.second, Around);
    return Around;
  }

  /// The last statement that names errno on the way to \p Place.
  const Stmt *lastUseBefore(Mention Place) {
    auto [Entry, IsNew] = LastUses.try_emplace(Place);
    if (!IsNew)
      return Entry->second;
    Path Around = pathTo(Place);
    for (size_t Level = 1; Level < Around.size(); ++Level) {
      auto Siblings = Around[Level]->children();
      Path Earlier(Siblings.begin(), find(Siblings, Around[Level - 1]));
      for (const Stmt *S : reverse(Earlier))
        if (anyPart(S, isErrno))
          return Entry->second = S;
    }
    return nullptr;
  }

  void noteOutcome(const Stmt *S) {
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

  /// Whether \p Condition asks if some call has failed.
  bool testsOutcome(const Expr *Condition) const {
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

  /// Calls \p Visit with \p Start, and while it returns true, with the calls of
  /// the function.
  void ascend(const FunctionDecl *Function, const Stmt *Start,
              function_ref<bool(Mention)> Visit) {
    SetVector<Mention> Places;
    Places.insert({Function, Start});
    for (size_t Next = 0; Next < Places.size(); ++Next) {
      const FunctionDecl *Holder = Places[Next].first;
      if (!Visit(Places[Next]))
        continue;
      Places.insert_range(Mentions.lookup(Holder->getCanonicalDecl()));
      // A generic lambda goes by its template, and an override by its base.
      if (const FunctionTemplateDecl *Generic = Holder->getPrimaryTemplate())
        Places.insert_range(
            Mentions.lookup(Generic->getTemplatedDecl()->getCanonicalDecl()));
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Holder))
        for (const CXXMethodDecl *Base : Method->overridden_methods())
          Places.insert_range(Mentions.lookup(Base->getCanonicalDecl()));
    }
  }

  bool reads(const Stmt *S) const {
    return What == Status::Flags
               ? calls(S, {"fetestexcept", "fegetexceptflag", "feupdateenv"})
               : isErrno(S) || reportsErrno(S);
  }

  bool overwrites(const Stmt *S) const {
    if (What != Status::Flags)
      return setsErrno(S);
    if (!calls(S, {"feclearexcept"}))
      return false;
    // C has five flags.
    std::optional<APSInt> Cleared =
        cast<CallExpr>(S)->getArg(0)->getIntegerConstantExpr(U.Context);
    return Cleared && Cleared->popcount() >= 5;
  }

  Fate ofCall(const FunctionDecl *Callee) {
    Callee = Callee ? Callee->getDefinition() : nullptr;
    if (!U.Functions.contains(Callee))
      return {};
    // A call from within itself adds nothing.
    if (Calls.try_emplace(Callee).second) {
      Fate Whole = of(Callee->getBody());
      Calls[Callee] = {Whole.Reader, !Whole.outlivesFunction()};
    }
    return Calls[Callee];
  }

  Fate of(const Stmt *S, bool IsDropped = true) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return {};
    if (reads(S))
      return {.Reader = S};
    if (overwrites(S))
      return {.Overwritten = true};
    Fate Result;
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

  Fate ofPart(const Stmt *Child, const Stmt *S) {
    Fate Part = of(Child, dropsResult(Child, S));
    // As in `if (!file) die()`, wherever the file was opened.
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && What == Status::Errno && Part.Reader && !alwaysRuns(Child, S) &&
        (reportsErrno(Part.Reader) || Errors.endsInError(Child)) &&
        testsOutcome(If->getCond()))
      Part.Reader = nullptr;
    return alwaysRuns(Child, S) ? Part : Part.orSkipped();
  }

  Fate ofLoop(const Stmt *Loop) {
    if (!Loops.contains(Loop))
      Loops.try_emplace(Loop, of(Loop));
    return Loops[Loop];
  }

  /// Of the rest of a function.
  Fate after(Mention Place) {
    if (auto Known = Rests.find(Place); Known != Rests.end())
      return Known->second;
    Path Around = pathTo(Place);
    Fate Result;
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

  const Unit &U;
  Status What;
  bool IsRead = false;
  lowering::ErrorPaths Errors;
  DenseMap<const FunctionDecl *, SmallVector<Mention, 2>> Mentions;
  DenseMap<const FunctionDecl *, Fate> Calls;
  DenseMap<const FunctionDecl *, const Stmt *> ReadersInCallers;
  DenseMap<const FunctionDecl *, Mention> ClearingsInCallers;
  DenseMap<const Stmt *, Fate> Loops;
  DenseMap<Mention, Fate> Rests;
  DenseMap<Mention, const Stmt *> LastUses;
  /// What is given the result of a call that may fail.
  DenseSet<const Decl *> Outcomes;
};

StatusTests::StatusTests(const Unit &U)
    : U(U), OfErrno(std::make_unique<Flow>(U, Status::Errno)),
      OfClearedErrno(std::make_unique<Flow>(U, Status::ClearedErrno)),
      OfFlags(std::make_unique<Flow>(U, Status::Flags)) {}

StatusTests::~StatusTests() = default;

const Stmt *StatusTests::readerOfClearedErrno(const FunctionDecl *Function,
                                              const Stmt *Start) {
  auto [Holder, Clearing] = OfClearedErrno->clearingBefore(Function, Start);
  if (!Clearing)
    return nullptr;
  // What is cleared and not read in this file is read in another.
  return OfClearedErrno->readerAfter(Holder, Clearing)
             ? OfClearedErrno->readerAfter(Function, Start)
             : Clearing;
}

unsigned StatusTests::statusesSetBy(const ir::Region &R) const {
  const LangOptions &Language = U.Context.getLangOpts();
  return (Language.MathErrno && mayDo(R, mayReportError) ? ErrnoBit : 0U) |
         (!Language.FastMath && mayDo(R, ir::roundsOrRaises) ? FlagsBit : 0U);
}

/// Whether \p Function clears some flags for its own test of them.
static bool clearsBefore(const Stmt *Reader, const FunctionDecl *Function) {
  bool Clears = false;
  anyPart(Function->getBody(), [&](const Stmt *S) {
    Clears = calls(S, {"feclearexcept", "feholdexcept"});
    return Clears || S == Reader;
  });
  return Clears;
}

Watches StatusTests::findWatches() {
  Watches Found;
  for (const FunctionDecl *Function : U.Functions) {
    const Stmt *Body = Function->getBody();
    if (const Stmt *Reader = OfFlags->readerForOtherFiles(Function);
        Reader && !clearsBefore(Reader, Function))
      Found.Always |= FlagsBit;
    if (const Stmt *Reader = OfErrno->readerForOtherFiles(Function);
        Reader && !reportsErrno(Reader) && namesMathError(Body, U.Context))
      Found.Always |= ErrnoBit;
    anyPart(Body, [&](const Stmt *S) {
      if (!callsOtherFile(S))
        return false;
      unsigned Meant = (readerOfClearedErrno(Function, S) ? ErrnoBit : 0U) |
                       (OfFlags->readerAfter(Function, S) ? FlagsBit : 0U);
      if (unsigned Statuses =
              Meant | (OfErrno->isReadWithin(Function, S) ? ErrnoBit : 0U))
        Found.Calls.push_back({Function, cast<Expr>(S), Statuses, Meant});
      return false;
    });
  }
  return Found;
}

std::optional<ir::Remark> StatusTests::findObstacle(const Site &S,
                                                    const ir::Region &R) {
  const Stmt *Code = S.What.Governed;
  const LangOptions &Language = U.Context.getLangOpts();
  unsigned Set = statusesSetBy(R);
  const Stmt *Reader = nullptr;
  if (Set & ErrnoBit) {
    Reader = readerOfClearedErrno(S.Function, Code);
    Reader = Reader ? Reader : OfErrno->readerAfter(S.Function, Code);
  }
  if (Reader)
    return ir::Remark{R.Where,
                      msg::Prevents(msg::TestOfErrno()),
                      {{locate(U, Reader->getBeginLoc()), msg::ErrnoNotSet()},
                       {R.Where, msg::TestResultsOrNoErrno()}}};

  if (!(Set & FlagsBit))
    return std::nullopt;
  Reader = OfFlags->readerAfter(S.Function, Code);
  // `#pragma STDC FENV_ACCESS ON` tells of a test that may be in any file.
  if (!Reader && !anyPart(Code, [&](const Stmt *Part) {
        const auto *E = dyn_cast<Expr>(Part);
        return E && E->getFPFeaturesInEffect(Language).getAllowFEnvAccess();
      }))
    return std::nullopt;
  return ir::Remark{R.Where,
                    msg::Prevents(msg::TestOfFlags()),
                    {{Reader ? locate(U, Reader->getBeginLoc()) : R.Where,
                      msg::FlagsNotRaised()},
                     {R.Where, msg::TestResults()}}};
}

} // namespace accc::frontend
