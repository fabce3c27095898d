//===- Usage.cpp - What a piece of code does with its variables -----------===//

#include "Frontend/Lower/Variables/Usage.h"

#include "Frontend/AtomicForm.h"
#include "Frontend/Lower/Library/ScalarAlgorithms.h"
#include "Frontend/Lower/Variables/ImplicitReductions.h"
#include "Frontend/Lower/Variables/Traces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace accc::frontend::lowering {

namespace {

struct Scanner {
  Usage &Found;
  const LoweringSite &Site;

  void children(const Stmt *S, bool AsValue) {
    for (const Stmt *Child : S->children())
      scan(Child, AsValue);
  }

  void target(const Expr *E, bool AsValue) {
    const ValueDecl *Variable = variableNamedBy(E);
    if (Variable)
      Found.Assigned.insert(Variable);
    scan(E, Variable && AsValue);
  }

  void construct(const Construct &Inner) {
    Found.addClauses(Inner.Pragma);
    if (Inner.Pragma.Kind == DirectiveKind::Atomic)
      if (const auto *Variable =
              variableNamedBy(atomicFormOf(Site.Context, Inner).Target)) {
        Found.Addressed.insert(Variable);
        Found.Combined.insert(Variable);
      }
    scan(Inner.Governed, true);
  }

  /// A lambda captures no global, but may change one.
  void lambda(const FunctionDecl *Operator) {
    Usage Inside;
    if (const FunctionTemplateDecl *Generic =
            Operator->getDescribedFunctionTemplate())
      for (const FunctionDecl *Instance : Generic->specializations())
        Inside.addCode(Instance->getBody(), Site);
    else
      Inside.addCode(Operator->getBody(), Site);
    auto AddGlobals = [](VariableSet &To, const VariableSet &From) {
      for (const Decl *D : From)
        if (isa<VarDecl>(D) && cast<VarDecl>(D)->hasGlobalStorage())
          To.insert(D);
    };
    AddGlobals(Found.Addressed, Inside.Addressed);
    AddGlobals(Found.Assigned, Inside.Assigned);
    AddGlobals(Found.Combined, Inside.Combined);
    AddGlobals(Found.ChangedInLambda, Inside.Addressed);
    AddGlobals(Found.ChangedInLambda, Inside.Assigned);
  }

  bool algorithm(const Expr *E, bool AsValue) {
    ScalarAlgorithm Kind = scalarAlgorithmOf(E);
    if (Kind == ScalarAlgorithm::None)
      return false;
    for (const Expr *Arg : cast<CallExpr>(E)->arguments())
      if (Kind == ScalarAlgorithm::Swap)
        target(Arg, true);
      else
        scan(Arg, AsValue);
    return true;
  }

  void expression(const Expr *E, bool AsValue) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      if (!AsValue)
        Found.Addressed.insert(Name->getDecl()->getCanonicalDecl());
    } else if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      CastKind Kind = Cast->getCastKind();
      scan(Cast->getSubExpr(), Kind == CK_LValueToRValue || Kind == CK_ToVoid ||
                                   Kind == CK_LValueToRValueBitCast ||
                                   (Kind == CK_NoOp && AsValue));
    } else if (const Expr *Target = targetOf(E)) {
      target(Target, AsValue || !E->isGLValue());
      if (const auto *Assignment = dyn_cast<BinaryOperator>(E))
        scan(Assignment->getRHS(), false);
    } else if (const auto *Pair = dyn_cast<BinaryOperator>(E);
               Pair && Pair->isCommaOp()) {
      scan(Pair->getLHS(), true);
      scan(Pair->getRHS(), AsValue);
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
      for (const Expr *Init : Lambda->capture_inits())
        scan(Init, false);
      lambda(Lambda->getCallOperator());
    } else if (!algorithm(E, AsValue)) {
      children(E, isa<UnaryExprOrTypeTraitExpr>(E) ||
                      (AsValue && isa<ConditionalOperator, FullExpr>(E)));
    }
  }

  /// With \p AsValue, a variable that \p S yields is only read or ignored.
  void scan(const Stmt *S, bool AsValue) {
    if (!S)
      return;
    if (std::optional<Construct> Inner = Site.Lookup(S))
      return construct(*Inner);
    const auto *E = dyn_cast<Expr>(S);
    for (const Stmt *Part : hiddenPartsOf(E ? E->IgnoreParens() : S))
      scan(Part, true);
    if (const auto *Group = dyn_cast<DeclStmt>(S))
      Found.OpensNamespace |=
          llvm::any_of(Group->decls(),
                       llvm::IsaPred<UsingDirectiveDecl, NamespaceAliasDecl>);
    if (E)
      expression(E->IgnoreParens(), AsValue);
    else
      children(S, !isa<DeclStmt, ReturnStmt, AsmStmt, CapturedStmt>(S));
  }
};

} // namespace

void Usage::addCode(const Stmt *Code, const LoweringSite &Site) {
  Scanner{*this, Site}.scan(Code, true);
}

void Usage::addFunction(const FunctionDecl *Function,
                        const LoweringSite &Site) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Scanner{*this, Site}.scan(Init->getInit(), false);
  addCode(Function->getBody(), Site);
}

void Usage::addClauses(const Directive &Pragma) {
  using enum ClauseKind;
  for (const Clause &C : Pragma.Clauses) {
    if (llvm::is_contained({Private, FirstPrivate, Cache, DevicePtr}, C.Kind))
      continue;
    for (const Section &Item : C.Sections)
      if (const ValueDecl *Variable = variableNamedBy(Item.Base.Value);
          Variable && Item.Ranges.empty())
        (C.Kind == Reduction ? Combined : Mapped).insert(Variable);
  }
}

Usage usageOf(const LoweringSite &Site) {
  Usage Uses;
  Uses.addCode(Site.Compute.Governed, Site);
  Uses.addClauses(Site.Compute.Pragma);
  for (const Construct &Data : Site.Enclosing)
    Uses.addClauses(Data.Pragma);
  Uses.Combined.insert_range(implicitReductions(Site));
  // As any function would, it changes the global itself.
  for (const Decl *Global : Uses.ChangedInLambda)
    if (Role Own = rolesIn(Site).lookup(cast<ValueDecl>(Global));
        !Own.HasClause && !Own.HasPrivateCopy)
      Uses.Combined.insert(Global);
  Uses.Combined.insert_range(reductionsInLoweredCode(Site, Uses));
  return Uses;
}

bool isRoutine(const LoweringSite &Site) {
  return Site.Compute.Governed == Site.Function->getBody();
}

bool isDeclaredInside(const LoweringSite &Site, const Decl *Variable) {
  SourceRange Extent = Site.Compute.Governed->getSourceRange();
  return Variable->getLocation().isValid() &&
         Site.Context.getSourceManager().isPointWithin(
             Variable->getLocation(), Extent.getBegin(), Extent.getEnd());
}

bool mayBeFoundInside(const Usage &Uses, const Decl *Variable) {
  return Uses.OpensNamespace &&
         Variable->getDeclContext()->getRedeclContext()->isNamespace();
}

bool isPlainMention(const LoweringSite &Site, const Usage &Uses,
                    const DeclRefExpr *Mention) {
  return !Mention->getQualifier() && !Mention->hasExplicitTemplateArgs() &&
         !mayBeFoundInside(Uses, Mention->getDecl()) &&
         !isDeclaredInside(Site, Mention->getFoundDecl());
}

bool isElementOfPack(const VarDecl *Variable) {
  const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  const FunctionDecl *Pattern =
      Function ? Function->getTemplateInstantiationPattern() : nullptr;
  return Pattern && isa<ParmVarDecl>(Variable) &&
         llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *Written) {
           return Written->isParameterPack() &&
                  Written->getDeclName() == Variable->getDeclName();
         });
}

bool isFirstPrivateByDefault(const LoweringSite &Site, const Usage &Uses,
                             const Decl *Variable) {
  const auto *Object = dyn_cast<VarDecl>(Variable);
  return Site.Compute.Pragma.Kind != DirectiveKind::Kernels && Object &&
         !Object->isStaticDataMember() && Object->getType()->isScalarType() &&
         !Uses.Mapped.contains(Object) && !Uses.Combined.contains(Object) &&
         !isDeclaredInside(Site, Object);
}

} // namespace accc::frontend::lowering
