//===- ProgressLines.cpp - Output that only tells a loop's count ----------===//

#include "Frontend/ProgressLines.h"

#include "Frontend/Jumps.h"
#include "Frontend/Lower/Variables/Usage.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

static bool isOfLibrary(const NamedDecl *D, ArrayRef<StringRef> Names) {
  return D && D->getIdentifier() && is_contained(Names, D->getName()) &&
         isInLibrary(D->getCanonicalDecl());
}

namespace {

/// Each test adds what it has passed to Found.
struct Matcher {
  const ValueDecl *Counter;
  /// Of the whole construct.
  const lowering::Usage &Uses;
  ProgressLines Found = {};

  bool namesCounter(const Expr *E) const {
    return anyPart(E, [&](const Stmt *Part) {
      return isa<DeclRefExpr>(Part) &&
             variableNamedBy(cast<Expr>(Part)) == Counter;
    });
  }

  /// A `parallel` would change its own copy of such a scalar.
  bool namesChangedScalar(const Expr *E) const {
    return anyPart(E, [&](const Stmt *Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(Part);
      return Name && Name->getType()->isScalarType() &&
             !Name->getType().isConstQualified() &&
             Uses.mayChange(Name->getDecl());
    });
  }

  /// Whether \p E is arithmetic on the counter and on invariants.
  bool isNumber(const Expr *E) {
    E = E->IgnoreParens();
    if (!E->getType()->isArithmeticType() || E->getType()->isAnyComplexType())
      return false;
    if (!namesCounter(E)) {
      Found.Invariants.push_back(E);
      return !namesChangedScalar(E);
    }
    return !targetOf(E) &&
           isa<DeclRefExpr, CastExpr, UnaryOperator, BinaryOperator,
               ConditionalOperator>(E) &&
           all_of(E->children(),
                  [&](const Stmt *Part) { return isNumber(cast<Expr>(Part)); });
  }

  bool areOperands(const CallExpr *Call) {
    return all_of(Call->arguments(),
                  [&](const Expr *Arg) { return isOperand(Arg); });
  }

  bool isOperand(const Expr *E) {
    const Expr *Bare = E->IgnoreUnlessSpelledInSource();
    if (isa<clang::StringLiteral>(Bare) ||
        (E->getType()->isArithmeticType() ? isNumber(E) : isOutput(Bare)))
      return true;
    if (const auto *Call = dyn_cast<CallExpr>(Bare))
      return isOfLibrary(Call->getDirectCallee(),
                         {"setw", "setprecision", "setfill"}) &&
             areOperands(Call);
    return isa<DeclRefExpr>(Bare) &&
           isOfLibrary(cast<DeclRefExpr>(Bare)->getDecl(),
                       {"stdout", "stderr", "cout", "cerr", "clog", "endl",
                        "flush", "fixed", "scientific"});
  }

  bool isOutput(const Expr *E) {
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee)
      return false;
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Call))
      return isOfLibrary(Callee, {"flush"}) &&
             isOperand(Method->getImplicitObjectArgument());
    bool Shifts = Callee->getOverloadedOperator() == OO_LessLess &&
                  isInLibrary(Callee) && Call->isLValue();
    return (Shifts || isOfLibrary(Callee, {"printf", "fprintf", "puts", "fputs",
                                           "putchar", "fputc", "fflush"})) &&
           areOperands(Call);
  }

  bool onlyPrints(const Stmt *S) {
    if (!S)
      return true;
    if (const auto *E = dyn_cast<Expr>(S)) {
      if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
        E = Full->getSubExpr();
      Found.Output.push_back(E->IgnoreParens());
      return isOutput(E);
    }
    if (const auto *If = dyn_cast<IfStmt>(S))
      return !If->getInit() && !If->getConditionVariable() && If->getCond() &&
             isNumber(If->getCond()) && onlyPrints(If->getThen()) &&
             onlyPrints(If->getElse());
    return isa<CompoundStmt>(S) && all_of(S->children(), [&](const Stmt *Part) {
             return onlyPrints(Part);
           });
  }

  /// Leaves Found as it was, unless \p S is a progress line.
  bool take(const Stmt *S) {
    ProgressLines Before = Found;
    if (onlyPrints(S))
      return true;
    Found = std::move(Before);
    return false;
  }

  bool isStep(const Expr *E) {
    if (!targetOf(E) || variableNamedBy(targetOf(E)) != Counter)
      return false;
    const auto *Update = dyn_cast<BinaryOperator>(E);
    return !Update || isNumber(Update->getRHS());
  }
};

} // namespace

/// The variable that \p Init sets, and its value.
static std::pair<const VarDecl *, const Expr *> startOf(const Stmt *Init) {
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(Init);
      Set && Set->getOpcode() == BO_Assign)
    return {dyn_cast_or_null<VarDecl>(variableNamedBy(Set->getLHS())),
            Set->getRHS()};
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(Init);
  const auto *Variable = Declaration && Declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                             : nullptr;
  return {Variable, Variable ? Variable->getInit() : nullptr};
}

/// With these, the host would not see what the loop does.
static bool hidesValues(const Directive &D) {
  return D.find(ClauseKind::Private) || D.find(ClauseKind::FirstPrivate) ||
         D.find(ClauseKind::Async);
}

/// Whether \p Line may use a name that \p Before declares. The host source puts
/// those statements in a block of their own.
static bool mayNeed(const Stmt *Line, ArrayRef<const Stmt *> Before) {
  auto IsNeeded = [&](const Decl *Declared) {
    return !isa<VarDecl>(Declared) || isa<DecompositionDecl>(Declared) ||
           anyPart(Line, [&](const Stmt *Part) {
             const auto *Name = dyn_cast<DeclRefExpr>(Part);
             return Name && Name->getDecl() == Declared;
           });
  };
  return any_of(Before, [&](const Stmt *S) {
    return isa<DeclStmt>(S) && any_of(cast<DeclStmt>(S)->decls(), IsNeeded);
  });
}

static std::optional<ProgressLines>
findIn(const Unit &U, const LoweringSite &Site, const ForStmt *Loop) {
  auto [Counter, First] = startOf(Loop->getInit());
  const auto *Block = dyn_cast<CompoundStmt>(Loop->getBody());
  if (!Counter || !First || !Counter->hasLocalStorage() ||
      !Counter->getType()->isIntegerType() || !Loop->getCond() ||
      Loop->getConditionVariable() || !Loop->getInc() || !Block)
    return std::nullopt;
  lowering::Usage InBody, Uses = lowering::usageOf(Site);
  InBody.addCode(Block, Site);
  Matcher Lines = {Counter, Uses};
  if (InBody.mayChange(Counter) || Lines.namesCounter(First) ||
      !Lines.isNumber(First) || !Lines.isNumber(Loop->getCond()) ||
      !Lines.isStep(Loop->getInc()))
    return std::nullopt;

  SmallVector<const Stmt *> Jumps = jumpsOutOf(Block);
  ArrayRef<const Stmt *> Rest(Block->body_begin(), Block->size());
  size_t From = Site.Compute.Pragma.Entry;
  std::optional<size_t> Before = U.Log.find(Block->getLBracLoc(), From);
  if (!Before || !all_of(Jumps, IsaPred<ContinueStmt>))
    return std::nullopt;
  while (!Rest.empty() && Lines.take(Rest.front()))
    Before = lastEntryOf(U, *Rest.consume_front(), *Before);
  std::optional<size_t> After = U.Log.find(Block->getRBracLoc(), *Before);
  while (Jumps.empty() && !Rest.empty() &&
         !mayNeed(Rest.back(), Rest.drop_back()) && Lines.take(Rest.back()))
    After = U.Log.find(Rest.consume_back()->getBeginLoc(), *Before);
  if (!After || Rest.empty() || Lines.Found.Output.empty())
    return std::nullopt;
  Lines.Found.Loop = locate(U, Loop->getBeginLoc());
  Lines.Found.BeforeRest = *Before;
  Lines.Found.AfterRest = *After;
  return Lines.Found;
}

std::optional<ProgressLines> findProgressLines(const Unit &U, const Site &S) {
  auto Sole = [&](const Stmt *Outer) {
    const auto *Block = dyn_cast<CompoundStmt>(Outer);
    return Block && Block->size() == 1 ? Block->body_front() : Outer;
  };
  // One text serves all the instantiations of a template.
  auto HasSameText = [&](const Site &Other) {
    return Other.What.Pragma.Entry == S.What.Pragma.Entry;
  };
  if (hidesValues(S.What.Pragma) || count_if(U.Sites, HasSameText) != 1)
    return std::nullopt;
  const Stmt *Governed = Sole(S.What.Governed);
  if (std::optional<Construct> Inner = U.Pragmas.read(Governed);
      Inner && Inner->Pragma.Kind == DirectiveKind::Loop &&
      !hidesValues(Inner->Pragma))
    Governed = Inner->Governed;
  const auto *Loop = dyn_cast<ForStmt>(Governed);
  if (!Loop)
    return std::nullopt;
  return callOnSite(
      U, S, [&](const LoweringSite &Site) { return findIn(U, Site, Loop); });
}

} // namespace accc::frontend
