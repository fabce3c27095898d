//===- StatusTests.cpp - Code that reads errno or the float flags ---------===//

#include "Frontend/StatusTests.h"

#include "IR/Calls.h"
#include "IR/Intrinsics.h"
#include "IR/Walk.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

namespace {

enum class Status {
  /// Any function of the library may change it, so a read after a call whose
  /// result is used is about that call, as in `if (!fopen(...)) perror(...)`.
  Errno,
  /// The program has set it to 0, and so means to see any later error.
  ClearedErrno,
  Flags
};

/// What running some code does to the status from before it.
struct Fate {
  /// May read it.
  const Stmt *Reader = nullptr;
  /// On every path.
  bool Overwritten = false;
  bool MayJump = false;

  Fate then(Fate Next) const {
    if (Reader || Overwritten)
      return *this;
    return {Next.Reader, !MayJump && Next.Overwritten, MayJump || Next.MayJump};
  }
  Fate orSkipped() const { return {Reader, false, MayJump}; }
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

bool anyPart(const Stmt *S, function_ref<bool(const Stmt *)> Test) {
  return S && (Test(S) || any_of(S->children(), [&](const Stmt *Child) {
                 return anyPart(Child, Test);
               }));
}

/// The function that \p S calls, or names so that it may be called.
const FunctionDecl *functionIn(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return dyn_cast<FunctionDecl>(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return dyn_cast<FunctionDecl>(Member->getMemberDecl());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return Construction->getConstructor();
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return Lambda->getCallOperator();
  return nullptr;
}

bool calls(const Stmt *S, ArrayRef<StringRef> Names) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() && Callee->isExternC() &&
         is_contained(Names, Callee->getName());
}

bool isErrno(const Stmt *S) { return calls(S, {"__errno_location"}); }

bool setsErrno(const Stmt *S) {
  const auto *Store = dyn_cast<BinaryOperator>(S);
  return Store && Store->getOpcode() == BO_Assign &&
         anyPart(Store->getLHS(), isErrno) &&
         !anyPart(Store->getRHS(), isErrno);
}

bool readsErrno(const Stmt *S) {
  const auto *Text = dyn_cast<clang::StringLiteral>(S);
  return isErrno(S) || calls(S, {"perror", "err", "warn"}) ||
         (Text && Text->isOrdinary() && Text->getString().ends_with("%m\n"));
}

bool opensStream(const FunctionDecl *Function) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  return Method && Method->getParent()->isInStdNamespace() &&
         Method->getParent()->getName().ends_with("fstream");
}

/// Whether \p Callee is the user's, of another file, and may return a status.
bool mayReturnStatus(const FunctionDecl *Callee) {
  QualType Result = Callee->getReturnType();
  return !Callee->isDefined() && !Callee->getBuiltinID() &&
         (Result->isIntegerType() || Result->isPointerType());
}

/// Whether \p S calls a function that is out of sight and no part of
/// arithmetic.
bool mayFail(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (opensStream(Callee ? Callee : functionIn(S)))
    return true;
  if (!Callee || Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>())
    return false;
  const ASTContext &Context = Callee->getASTContext();
  if (!Context.getSourceManager().isInSystemHeader(
          Callee->getFirstDecl()->getLocation()))
    return mayReturnStatus(Callee);
  return Callee->isExternC() && !Callee->getReturnType()->isVoidType() &&
         !(Callee->getBuiltinID() &&
           Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(
               Callee->getBuiltinID()));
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
  static constexpr StringRef Silent[] = {
      "atan", "cbrt",  "ceil",    "copysign", "erf",   "fabs",  "floor",
      "fma",  "fmax",  "fmin",    "isfinite", "isinf", "isnan", "isnormal",
      "rint", "round", "signbit", "tanh",     "trunc", "asinh"};
  return E.Kind == ir::Op::Call && ir::isMathFunction(E.Callee) &&
         !is_contained(Silent, E.Callee);
}

/// A routine of another file may do anything.
bool mayDo(const ir::Region &R, function_ref<bool(const ir::Expr &)> Test) {
  return ir::anyStmt(R.Stmts, [&](const ir::Stmt &S) {
    return (S.is<ir::Effect>() &&
            S.as<ir::Effect>()->Callee == ir::CallEffect) ||
           any_of(ir::exprsOf(S),
                  [&](const ir::ExprRef &E) { return ir::anyNode(E, Test); });
  });
}

} // namespace

/// Follows one status through the functions of a file.
class StatusTests::Flow {
public:
  Flow(const Unit &U, Status What) : U(U), What(What) {
    for (const FunctionDecl *Function : U.Functions)
      anyPart(Function->getBody(), [&](const Stmt *S) {
        IsRead |= reads(S);
        if (const FunctionDecl *Callee = functionIn(S))
          Mentions[Callee->getCanonicalDecl()].push_back({Function, S});
        return false;
      });
  }

  /// What may read the status that \p Start, in \p Function, leaves.
  const Stmt *readerAfter(const FunctionDecl *Function, const Stmt *Start) {
    const Stmt *Reader = nullptr;
    ascend(Function, Start, [&](const Path &Around) {
      Fate Rest = after(Around);
      Reader = Reader ? Reader : Rest.Reader;
      return !Reader && !Rest.Overwritten;
    });
    return Reader;
  }

  /// Whether errno may have been set, and not read, on the way to \p Start.
  bool isSetBefore(const FunctionDecl *Function, const Stmt *Start) {
    bool IsSet = false;
    ascend(Function, Start, [&](const Path &Around) {
      for (auto [Inner, Parent] : zip(Around, drop_begin(Around))) {
        Path Earlier(Parent->child_begin(), find(Parent->children(), Inner));
        for (const Stmt *S : reverse(Earlier))
          if (S && (setsErrno(S) || anyPart(S, isErrno))) {
            IsSet |= setsErrno(S);
            return false;
          }
      }
      return true;
    });
    return IsSet;
  }

private:
  using Mention = std::pair<const FunctionDecl *, const Stmt *>;

  /// Calls \p Visit with the path to \p Start, and while it returns true, with
  /// those to the calls of the function.
  void ascend(const FunctionDecl *Function, const Stmt *Start,
              function_ref<bool(const Path &)> Visit) {
    if (!IsRead)
      return;
    SetVector<Mention> Places;
    Places.insert({Function, Start});
    for (size_t Next = 0; Next < Places.size(); ++Next) {
      auto [Holder, Place] = Places[Next];
      Path Around;
      if (!findPath(Holder->getBody(), Place, Around) || !Visit(Around))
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
               : readsErrno(S);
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
      Calls[Callee] = {Whole.Reader, Whole.Overwritten};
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
      Result = Result.then(ofPart(Child, S));
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Result = Result.then(ofCall(Call->getDirectCallee()));
    else
      Result = Result.then(ofCall(functionIn(S)).orSkipped());
    return Result.then(
        {.Overwritten = What == Status::Errno && !IsDropped && mayFail(S),
         .MayJump = isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt,
                        IndirectGotoStmt, CXXThrowExpr>(S)});
  }

  Fate ofPart(const Stmt *Child, const Stmt *S) {
    Fate Part = of(Child, dropsResult(Child, S));
    return alwaysRuns(Child, S) ? Part : Part.orSkipped();
  }

  /// Of the rest of a function, from the start of \p Around.
  Fate after(const Path &Around) {
    Fate Result;
    for (auto [Done, Parent] : zip(Around, drop_begin(Around))) {
      if (isa<IfStmt>(Parent) && !alwaysRuns(Done, Parent))
        continue;
      for (auto Next = std::next(find(Parent->children(), Done));
           Next != Parent->child_end(); ++Next)
        Result = Result.then(ofPart(*Next, Parent));
      if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Parent))
        Result = Result.then(of(Parent).orSkipped());
      // The region may be in an argument of the call.
      if (const auto *Call = dyn_cast<CallExpr>(Parent);
          Call && Done != Call->getCallee())
        Result = Result.then(ofCall(Call->getDirectCallee()).orSkipped());
    }
    return Result;
  }

  const Unit &U;
  Status What;
  bool IsRead = false;
  DenseMap<const FunctionDecl *, SmallVector<Mention, 2>> Mentions;
  DenseMap<const FunctionDecl *, Fate> Calls;
};

StatusTests::StatusTests(const Unit &U)
    : U(U), OfErrno(std::make_unique<Flow>(U, Status::Errno)),
      OfClearedErrno(std::make_unique<Flow>(U, Status::ClearedErrno)),
      OfFlags(std::make_unique<Flow>(U, Status::Flags)) {}

StatusTests::~StatusTests() = default;

std::optional<ir::Remark> StatusTests::findObstacle(const Site &S,
                                                    const ir::Region &R) {
  using enum ir::RemarkKind;
  const Stmt *Code = S.What.Governed;
  const LangOptions &Language = U.Context.getLangOpts();
  const Stmt *Reader = nullptr;
  if (Language.MathErrno && mayDo(R, mayReportError))
    Reader = (OfClearedErrno->isSetBefore(S.Function, Code) ? OfClearedErrno
                                                            : OfErrno)
                 ->readerAfter(S.Function, Code);
  if (Reader)
    return ir::Remark{
        Refusal,
        R.Where,
        "A later test of 'errno' prevents parallelization",
        {{Cause, locate(U, Reader->getBeginLoc()),
          "A math function on the device does not set 'errno'"},
         {Remedy, R.Where,
          "Test the results with isfinite(), or give -fno-math-errno"}}};

  if (Language.FastMath || !mayDo(R, ir::roundsOrRaises))
    return std::nullopt;
  Reader = OfFlags->readerAfter(S.Function, Code);
  // `#pragma STDC FENV_ACCESS ON` tells of a test that may be in any file.
  if (!Reader && !anyPart(Code, [&](const Stmt *Part) {
        const auto *E = dyn_cast<Expr>(Part);
        return E && E->getFPFeaturesInEffect(Language).getAllowFEnvAccess();
      }))
    return std::nullopt;
  return ir::Remark{
      Refusal,
      R.Where,
      "A later test of the floating flags prevents parallelization",
      {{Cause, Reader ? locate(U, Reader->getBeginLoc()) : R.Where,
        "Arithmetic on the device does not raise the floating flags"},
       {Remedy, R.Where, "Test the results with isfinite()"}}};
}

} // namespace accc::frontend
