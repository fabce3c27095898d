//===- Roles.cpp - How loops read and update their variables --------------===//

#include "Frontend/Lower/Variables/Roles.h"

#include "Frontend/AtomicForm.h"
#include "Frontend/Holders.h"
#include "Frontend/Routines.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace clang;
using accc::ir::ReductionOp;

namespace accc::frontend::lowering {

/// A variable is followed through so many calls.
constexpr unsigned MaxCallDepth = 4;

static std::optional<ReductionOp> operatorOf(const BinaryOperator *Step) {
  switch (Step->isCompoundAssignmentOp()
              ? BinaryOperator::getOpForCompoundAssignment(Step->getOpcode())
              : Step->getOpcode()) {
  case BO_Add:
  case BO_Sub:
    return ReductionOp::Add;
  case BO_Div:
    return Step->getType()->isFloatingType() ? std::optional(ReductionOp::Mul)
                                             : std::nullopt;
  case BO_Mul:
  case BO_Shl:
    return ReductionOp::Mul;
  case BO_And:
    return ReductionOp::BitAnd;
  case BO_Or:
    return ReductionOp::BitOr;
  case BO_Xor:
    return ReductionOp::BitXor;
  case BO_LAnd:
    return ReductionOp::And;
  case BO_LOr:
    return ReductionOp::Or;
  default:
    return std::nullopt;
  }
}

namespace {

/// Walks code in the order of its text.
class RoleFinder {
public:
  /// With \p Whole, it follows that object and its parts, and nothing else.
  explicit RoleFinder(const LoweringSite &Site, const Expr *Whole = nullptr)
      : Site(Site), Whole(Whole) {}

  Roles Found;

  /// The roles in \p Part alone. The aliases that were met before still hold.
  Roles in(const Construct &Part) {
    MayHaveJumped = false;
    noteClauses(Site.Compute.Pragma);
    construct(Part, {});
    return std::exchange(Found, {});
  }

  struct Context {
    bool IsConditional = false;
    /// The variable whose new value is being computed.
    const ValueDecl *Updating = nullptr;
    /// The branch whose condition this is.
    const IfStmt *Deciding = nullptr;
  };

  void noteClauses(const Directive &Pragma) {
    using enum ClauseKind;
    for (const Clause &C : Pragma.Clauses)
      if (llvm::is_contained({Private, FirstPrivate, Reduction}, C.Kind))
        for (const Section &Item : C.Sections)
          if (const ValueDecl *Variable = subjectOf(Item.Base.Value))
            Found[Variable].HasClause = true;
  }

  void walk(const Stmt *S, Context Around, bool IsStatement = true) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    if (std::optional<Construct> Inner = Site.Lookup(S))
      return construct(*Inner, Around);
    const Expr *Target = targetOf(S);
    if (subjectOf(Target) || isa_and_present<ConditionalOperator>(Target)) {
      changeEither(Target, S, Around, IsStatement);
    } else if (const ValueDecl *Read = subjectOf(dyn_cast<Expr>(S))) {
      read(Read, Around);
    } else if (const ValueDecl *Escaped = pointeeOf(dyn_cast<Expr>(S))) {
      Found[Escaped].IsRead = Found[Escaped].IsSet = true;
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Expr *Init : Lambda->capture_inits())
        if (Init && !Init->isGLValue())
          walk(Init, Around, false);
      walk(Lambda->getBody(), Around);
    } else if (const auto *Group = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Group->decls())
        if (const auto *Local = dyn_cast<VarDecl>(D);
            Local && !alias(Local, Local->getInit()))
          walk(Local->getInit(), Around, false);
    } else if (!isa<CallExpr>(S) || !call(cast<CallExpr>(S), Around)) {
      children(S, Around, IsStatement);
    }
  }

private:
  /// The variable that the lvalue \p E is.
  const ValueDecl *subjectOf(const Expr *E) const {
    if (!E)
      return nullptr;
    E = E->IgnoreParenImpCasts();
    if (Whole) {
      for (; E; E = wholeOf(E, Site.Context))
        if (E = E->IgnoreParenImpCasts();
            isSameExpression(Site.Context, E, Whole))
          return Site.Function;
      return nullptr;
    }
    if (isa<UnaryOperator, ArraySubscriptExpr>(E))
      return pointeeOf(wholeOf(E, Site.Context));
    const ValueDecl *Named = variableNamedBy(E);
    return Pointers.contains(Named) ? nullptr
                                    : References.lookup_or(Named, Named);
  }

  /// The variable whose address \p E is.
  const ValueDecl *pointeeOf(const Expr *E) const {
    if (!E)
      return nullptr;
    const auto *Address = dyn_cast<UnaryOperator>(E->IgnoreParenImpCasts());
    return Address && Address->getOpcode() == UO_AddrOf
               ? subjectOf(Address->getSubExpr())
               : Pointers.lookup(variableNamedBy(E));
  }

  /// The variable that \p Init lets a reference or a pointer of \p Ty change.
  const ValueDecl *lentBy(QualType Ty, const Expr *Init) const {
    if (Whole || !Init || !Ty->isPointerOrReferenceType() ||
        Ty->getPointeeType().isConstQualified())
      return nullptr;
    return Ty->isPointerType() ? pointeeOf(Init) : subjectOf(Init);
  }

  bool alias(const VarDecl *Name, const Expr *Init) {
    auto &Aliases = Name->getType()->isPointerType() ? Pointers : References;
    const ValueDecl *Lent = lentBy(Name->getType(), Init);
    if (Aliases.erase(Name) || Lent)
      ChangedIn.clear();
    if (Lent)
      Aliases[Name] = Lent;
    return Lent;
  }

  /// Returns false unless \p Call lends a variable to its callee.
  bool call(const CallExpr *Call, Context Around) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      return false;
    Callee->hasBody(Callee);
    ArrayRef<const Expr *> Args(Call->getArgs(), Call->getNumArgs());
    if (isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee))
      Args = Args.drop_front();
    // A lambda of the construct's own has its variables already.
    bool Lends = isLambdaCallOperator(Callee) && isDeclaredInside(Site, Callee);
    for (auto [Parameter, Arg] : llvm::zip(Callee->parameters(), Args))
      Lends |= lentBy(Parameter->getType(), Arg) != nullptr;
    if (!Lends)
      return false;
    bool Follows = Callee->hasBody() && Depth < MaxCallDepth;
    for (auto [Parameter, Arg] : llvm::zip(Callee->parameters(), Args))
      if (const ValueDecl *Lent = lentBy(Parameter->getType(), Arg);
          Lent && !Follows)
        set(Lent, Call, /*Surely=*/false);
      else if (!alias(Parameter, Arg))
        walk(Arg, Around, false);
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    llvm::SaveAndRestore Jumps(MayHaveJumped);
    if (Follows)
      walk(Callee->getBody(), {Around.IsConditional});
    return true;
  }

  void construct(const Construct &Inner, Context Around) {
    // What happens to a private copy does not concern the variable.
    Roles Outside;
    for (const Clause &C : Inner.Pragma.Clauses)
      for (const Section &Item : C.Sections)
        if (const ValueDecl *Variable = subjectOf(Item.Base.Value);
            Variable && C.Kind == ClauseKind::Private)
          Outside[Variable] = Found.lookup(Variable);
    noteClauses(Inner.Pragma);
    if (Inner.Pragma.Kind == DirectiveKind::Atomic)
      if (const ValueDecl *Target =
              subjectOf(atomicFormOf(Site.Context, Inner).Target))
        Found[Target].HasClause = true;
    walk(Inner.Governed, Around);
    for (const auto &[Variable, Before] : Outside)
      (Found[Variable] = Before).HasPrivateCopy = true;
  }

  void children(const Stmt *S, Context Around, bool IsStatement) {
    const auto *Branch = dyn_cast<IfStmt>(S);
    const auto *Pair = dyn_cast<BinaryOperator>(S);
    Around.IsConditional |=
        isa<IfStmt, SwitchStmt, WhileStmt, ConditionalOperator>(S) ||
        (Pair && Pair->isLogicalOp());
    bool MayHaveBrokenBefore = MayHaveBroken;
    bool IsDiscarded =
        !isa<Expr, ReturnStmt>(S) ||
        (IsStatement &&
         (isa<FullExpr, ParenExpr, CastExpr, ConditionalOperator>(S) ||
          (Pair && !Pair->isAssignmentOp())));
    for (const Stmt *Child : S->children()) {
      Context Inner = Around;
      if (Branch && Child == Branch->getCond())
        Inner.Deciding = Branch;
      walk(Child, Inner, IsDiscarded && !Inner.Deciding);
    }
    MayHaveJumped |= isa<ContinueStmt, ReturnStmt, GotoStmt>(S);
    MayHaveBroken |= isa<BreakStmt>(S);
    if (isLoop(S) || isa<SwitchStmt>(S))
      MayHaveBroken = MayHaveBrokenBefore;
  }

  using Variables = llvm::SmallPtrSet<const ValueDecl *, 4>;

  /// Each branch of a long `else if` holds the rest, and is searched only once.
  const Variables &changedIn(const IfStmt *Branch) {
    auto [Entry, IsNew] = ChangedIn.try_emplace(Branch);
    if (IsNew)
      for (const Stmt *Child : Branch->children())
        addChanged(Child, Entry->second);
    return Entry->second;
  }

  void addChanged(const Stmt *S, Variables &To) {
    if (const auto *Branch = dyn_cast_or_null<IfStmt>(S)) {
      To.insert_range(changedIn(Branch));
    } else if (S) {
      if (const ValueDecl *Variable = subjectOf(targetOf(S)))
        To.insert(Variable);
      for (const Stmt *Child : S->children())
        addChanged(Child, To);
    }
  }

  void read(const ValueDecl *Variable, Context Around) {
    Role &Own = Found[Variable];
    Own.ReadsFirst |= !Own.IsSet;
    if (Around.Updating == Variable)
      Builds = true;
    else if (Around.Deciding && changedIn(Around.Deciding).contains(Variable))
      Own.IsTested = true;
    else
      Own.IsRead = true;
  }

  void set(const ValueDecl *Variable, const Stmt *S, bool Surely) {
    Role &Own = Found[Variable];
    Own.IsSet = true;
    Own.IsOverwritten |= Surely;
    noteChange(Own, S);
  }

  /// \p Target may be a choice among variables.
  void changeEither(const Expr *Target, const Stmt *S, Context Around,
                    bool IsStatement) {
    if (const auto *Choice =
            dyn_cast<ConditionalOperator>(Target->IgnoreParens())) {
      walk(Choice->getCond(), Around, false);
      Around.IsConditional = true;
      for (const Expr *Side : {Choice->getTrueExpr(), Choice->getFalseExpr()})
        changeEither(Side, S, Around, IsStatement);
    } else if (const ValueDecl *Variable = subjectOf(Target)) {
      change(Variable, S, Around);
      Found[Variable].IsRead |= !IsStatement;
    } else {
      walk(Target, Around, false);
      if (const auto *Assignment = dyn_cast<BinaryOperator>(S))
        walk(Assignment->getRHS(), Around, false);
    }
  }

  void change(const ValueDecl *Variable, const Stmt *S, Context Around) {
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    llvm::SaveAndRestore Outer(
        Builds, !Assignment || Assignment->isCompoundAssignmentOp());
    if (Assignment)
      walk(Assignment->getRHS(), {Around.IsConditional, Variable}, false);
    if (!Builds)
      return set(Variable, S,
                 !Around.IsConditional && !MayHaveJumped && !MayHaveBroken);
    Role &Own = Found[Variable];
    Own.ReadsFirst |= !Own.IsSet;
    if (!Assignment) {
      Own.Operators.emplace_back(ReductionOp::Add);
    } else if (Assignment->isCompoundAssignmentOp()) {
      Own.Operators.push_back(mentions(Assignment->getRHS(), Variable)
                                  ? std::nullopt
                                  : operatorOf(Assignment));
    } else if (const auto *Value = dyn_cast<BinaryOperator>(
                   Assignment->getRHS()->IgnoreParenCasts())) {
      std::optional<ReductionOp> Operator = operatorOf(Value);
      bool IsPlain =
          Operator && isChain(Value, *Operator, Assignment->getLHS(), Variable);
      Own.Operators.push_back(IsPlain ? Operator : std::nullopt);
    } else {
      Own.MayChoose = true;
    }
    noteChange(Own, S);
  }

  bool mentions(const Expr *E, const ValueDecl *Variable) const {
    return anyPart(E, [&](const Stmt *Part) {
      return subjectOf(dyn_cast<Expr>(Part)) == Variable;
    });
  }

  /// Whether \p E is \p Target, joined by \p Operator to values that owe
  /// nothing to its \p Variable.
  bool isChain(const Expr *E, ReductionOp Operator, const Expr *Target,
               const ValueDecl *Variable) const {
    E = E->IgnoreParenCasts();
    if (isSameExpression(Site.Context, E, Target->IgnoreParenCasts()))
      return true;
    const auto *Step = dyn_cast<BinaryOperator>(E);
    if (!Step || operatorOf(Step) != Operator)
      return false;
    if (!mentions(Step->getRHS(), Variable))
      return isChain(Step->getLHS(), Operator, Target, Variable);
    return !llvm::is_contained({BO_Sub, BO_Div, BO_Shl}, Step->getOpcode()) &&
           !mentions(Step->getLHS(), Variable) &&
           isChain(Step->getRHS(), Operator, Target, Variable);
  }

  static void noteChange(Role &Own, const Stmt *S) {
    if (Own.Changed.isInvalid())
      Own.Changed = S->getBeginLoc();
  }

  const LoweringSite &Site;
  const Expr *Whole;
  /// The locals and parameters that stand for another variable.
  llvm::DenseMap<const ValueDecl *, const ValueDecl *> References, Pointers;
  /// Valid for those aliases.
  std::map<const IfStmt *, Variables> ChangedIn;
  unsigned Depth = 0;
  bool MayHaveJumped = false, MayHaveBroken = false;
  /// The new value that is being computed uses the old one.
  bool Builds = false;
};

} // namespace

Roles rolesIn(const LoweringSite &Site) {
  return RoleFinder(Site).in(Site.Compute);
}

Role roleOf(const LoweringSite &Site, const Section &Item) {
  const Expr *Whole = Item.Base.Value->IgnoreParenImpCasts();
  const ValueDecl *Scalar =
      Whole->getType()->isArithmeticType() ? variableNamedBy(Whole) : nullptr;
  RoleFinder Finder(Site, Scalar ? nullptr : Whole);
  Finder.walk(Site.Compute.Governed, {});
  return Finder.Found.lookup(Scalar ? Scalar : Site.Function);
}

/// A call of a routine with loop directives stands for one such loop.
static std::optional<Construct> loopAt(const LoweringSite &Site,
                                       const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return Site.Lookup(S);
  std::optional<Construct> Loop;
  if (!anyPart(deviceVersionOf(Callee)->getBody(), [&](const Stmt *Part) {
        Loop = Site.Lookup(Part);
        return Loop && Loop->Pragma.isLoop();
      }))
    return std::nullopt;
  return Construct{Loop->Pragma, Call};
}

static void findLoops(const LoweringSite &Site, const Stmt *S, LoopTest Test,
                      llvm::function_ref<void(const Construct &)> Visit) {
  if (!S)
    return;
  if (std::optional<Construct> Loop = loopAt(Site, S);
      Loop && Loop->Pragma.isLoop() && Test(Loop->Pragma))
    return Visit(*Loop);
  for (const Stmt *Child : S->children())
    findLoops(Site, Child, Test, Visit);
}

void forEachLoop(const LoweringSite &Site, LoopTest Test, LoopVisitor Visit) {
  RoleFinder Finder(Site);
  Roles Overall = Finder.in(Site.Compute);
  if (Site.Compute.Pragma.isLoop() && Test(Site.Compute.Pragma))
    return Visit(Site.Compute.Pragma, Overall);
  findLoops(Site, Site.Compute.Governed, Test, [&](const Construct &Loop) {
    Visit(Loop.Pragma, Finder.in(Loop));
  });
}

bool isIndependent(const LoweringSite &Site, const Directive &Loop) {
  using enum ClauseKind;
  DirectiveKind Kind = Site.Compute.Pragma.Kind;
  return Kind != DirectiveKind::Serial &&
         (Loop.find(Independent) || (Kind == DirectiveKind::Parallel &&
                                     !Loop.find(Seq) && !Loop.find(Auto)));
}

} // namespace accc::frontend::lowering
