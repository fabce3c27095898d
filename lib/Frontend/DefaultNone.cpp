//===- DefaultNone.cpp - Variables that default(none) wants named ---------===//

#include "Frontend/DefaultNone.h"

#include "Frontend/AST.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

/// The nearest `default` clause decides.
bool isUnderDefaultNone(const Site &Compute) {
  for (const Site *S = &Compute; S; S = S->Parent)
    if (const Clause *Default = S->What.Pragma.find(ClauseKind::Default))
      return Default->Words[0] == "none";
  return false;
}

using Variables = SmallPtrSet<const ValueDecl *, 16>;

/// Adds the variable that \p Item is, or is a part of.
void addRoot(const Stmt *Item, Variables &Named) {
  while (Item && !isa<DeclRefExpr>(Item) && !Item->children().empty()) {
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(Item);
    Item = Call ? Call->getArg(0) : *Item->child_begin();
  }
  Named.insert(variableNamedBy(dyn_cast_or_null<Expr>(Item)));
}

void addClauses(const Directive &D, Variables &Named) {
  for (const Clause &C : D.Clauses)
    if (C.Kind != ClauseKind::Cache)
      for (const Section &Item : C.Sections)
        addRoot(Item.Base.Value, Named);
}

/// Adds the variables that the first clause of a `for` sets.
void addCounters(const Stmt *Init, Variables &Named) {
  const auto *Set = dyn_cast_or_null<BinaryOperator>(Init);
  if (Set && Set->isCommaOp())
    for (const Stmt *Part : Set->children())
      addCounters(Part, Named);
  else if (Set)
    Named.insert(variableNamedBy(Set->getLHS()));
}

struct UseFinder {
  const Unit &U;
  SourceRange Extent;
  Variables Reported = {};
  std::vector<const DeclRefExpr *> Found = {};

  bool needsClause(const VarDecl *Variable) const {
    // A constant is a value to the program, and not a variable.
    bool IsConstant = Variable->getType().isConstQualified() &&
                      Variable->getType()->isArithmeticType() &&
                      Variable->getAnyInitializer() &&
                      !Variable->getAnyInitializer()->isValueDependent() &&
                      Variable->getAnyInitializer()->isEvaluatable(U.Context);
    const SourceManager &SM = U.Context.getSourceManager();
    return !IsConstant && !Variable->isConstexpr() && !Variable->isImplicit() &&
           !isInLibrary(Variable) &&
           !SM.isPointWithin(Variable->getLocation(), Extent.getBegin(),
                             Extent.getEnd());
  }

  void walk(const Stmt *S, const Variables &Named) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    if (std::optional<Construct> Inner = U.Pragmas.read(S)) {
      Variables More = Named;
      addClauses(Inner->Pragma, More);
      return walk(Inner->Governed, More);
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      const auto *Variable = dyn_cast_or_null<VarDecl>(variableNamedBy(Name));
      if (Variable && !Named.contains(Variable) && needsClause(Variable) &&
          Reported.insert(Variable).second)
        Found.push_back(Name);
    } else if (const auto *Loop = dyn_cast<ForStmt>(S)) {
      Variables More = Named;
      addCounters(Loop->getInit(), More);
      walkChildren(S, More);
    } else {
      walkChildren(S, Named);
    }
  }

  void walkChildren(const Stmt *S, const Variables &Named) {
    for (const Stmt *Child : S->children())
      walk(Child, Named);
  }
};

} // namespace

std::vector<const DeclRefExpr *> findUnnamedVariables(const Unit &U,
                                                      const Site &Compute) {
  if (!isUnderDefaultNone(Compute))
    return {};
  Variables Named;
  for (const Site *S = &Compute; S; S = S->Parent)
    addClauses(S->What.Pragma, Named);
  for (const Site *Declare : Compute.Declared)
    addClauses(Declare->What.Pragma, Named);
  UseFinder Finder{U, Compute.What.Governed->getSourceRange()};
  Finder.walk(Compute.What.Governed, Named);
  return Finder.Found;
}

} // namespace accc::frontend
