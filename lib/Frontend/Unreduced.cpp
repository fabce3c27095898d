//===- Unreduced.cpp - Scalars that lack a reduction clause ---------------===//

#include "Frontend/Unreduced.h"

#include "Frontend/Lower/Usage.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace llvm;
using accc::frontend::lowering::targetOf;
using accc::frontend::lowering::variableNamedBy;

namespace accc::frontend {
namespace {

/// What a construct does with one variable.
struct Role {
  /// The first change inside an independent loop.
  SourceLocation Updated;
  /// Some change builds on the old value.
  bool Accumulates = false;
  /// Its value serves more than its own updates, or a clause speaks of it.
  bool IsAccountedFor = false;
};

bool anyInside(const Stmt *S, function_ref<bool(const Stmt *)> Test) {
  return S && (Test(S) || any_of(S->children(), [&](const Stmt *Child) {
                 return anyInside(Child, Test);
               }));
}

class RoleFinder {
public:
  RoleFinder(const Unit &U, const Construct &Compute)
      : U(U), Kind(Compute.Pragma.Kind) {
    construct(Compute, {});
  }

  MapVector<const ValueDecl *, Role> Roles;

private:
  struct Context {
    bool IsIndependent = false;
    /// The variable whose new value is being computed.
    const ValueDecl *Updating = nullptr;
    /// The branch whose condition this is.
    const Stmt *Guarded = nullptr;
  };

  void construct(const Construct &C, Context Around) {
    using enum ClauseKind;
    const Directive &D = C.Pragma;
    for (const Clause &Each : D.Clauses)
      if (is_contained({Private, FirstPrivate, Reduction}, Each.Kind))
        for (const Section &Item : Each.Sections)
          Roles[variableNamedBy(Item.Base.Value)].IsAccountedFor = true;
    if (D.Kind == DirectiveKind::Atomic)
      return;
    Around.IsIndependent |=
        D.isLoop() && Kind != DirectiveKind::Serial &&
        (D.find(Independent) ||
         (Kind == DirectiveKind::Parallel && !D.find(Seq) && !D.find(Auto)));
    walk(C.Governed, Around);
  }

  void read(const ValueDecl *Variable, Context Around) {
    auto Updates = [&](const Stmt *S) {
      return variableNamedBy(targetOf(S)) == Variable;
    };
    bool ForItself =
        Around.Updating == Variable || anyInside(Around.Guarded, Updates);
    (ForItself ? Roles[Variable].Accumulates : Roles[Variable].IsAccountedFor) =
        true;
  }

  void update(const ValueDecl *Variable, const Stmt *S, Context Around) {
    Role &Own = Roles[Variable];
    if (Around.IsIndependent && Own.Updated.isInvalid())
      Own.Updated = S->getBeginLoc();
    Own.Accumulates |= isa<CompoundAssignOperator, UnaryOperator>(S);
    if (const auto *Set = dyn_cast<BinaryOperator>(S))
      walk(Set->getRHS(), {Around.IsIndependent, Variable});
  }

  void walk(const Stmt *S, Context Around, bool IsStatement = true) {
    if (!S)
      return;
    if (std::optional<Construct> Inner = U.Pragmas.read(S))
      return construct(*Inner, Around);
    if (const ValueDecl *Variable = variableNamedBy(targetOf(S))) {
      Roles[Variable].IsAccountedFor |= !IsStatement;
      return update(Variable, S, Around);
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return read(variableNamedBy(Name), Around);
    const auto *Branch = dyn_cast<IfStmt>(S);
    for (const Stmt *Child : S->children()) {
      Context Inner = Around;
      if (Branch && Child == Branch->getCond())
        Inner.Guarded = Branch->getThen();
      walk(Child, Inner,
           isa<FullExpr>(S) ? IsStatement : !isa<Expr, DeclStmt>(S));
    }
  }

  const Unit &U;
  DirectiveKind Kind;
};

/// Whether the program may look at \p Variable once the construct is over.
bool isUsedElsewhere(const VarDecl *Variable, const Site &Compute,
                     const SourceManager &SM) {
  SourceLocation End = Compute.What.Governed->getEndLoc();
  return Variable->hasGlobalStorage() ||
         anyInside(Compute.Function->getBody(), [&](const Stmt *S) {
           const auto *Name = dyn_cast<DeclRefExpr>(S);
           return Name && variableNamedBy(Name) == Variable &&
                  SM.isBeforeInTranslationUnit(End, Name->getLocation());
         });
}

} // namespace

std::vector<Unreduced> findUnreduced(const Unit &U, const Site &Compute) {
  const SourceManager &SM = U.Context.getSourceManager();
  SourceRange Extent = Compute.What.Governed->getSourceRange();
  std::vector<Unreduced> Found;
  for (const auto &[Named, Own] : RoleFinder(U, Compute.What).Roles) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    if (!Variable || Own.IsAccountedFor || Own.Updated.isInvalid() ||
        !Variable->getType().getNonReferenceType()->isArithmeticType() ||
        SM.isPointWithin(Variable->getLocation(), Extent.getBegin(),
                         Extent.getEnd()))
      continue;
    bool IsLost =
        any_of(implicitCopies(U, Compute), [&](const ImplicitCopy &Copy) {
          return Copy.Variable == Variable;
        });
    if (Own.Accumulates || (IsLost && isUsedElsewhere(Variable, Compute, SM)))
      Found.push_back(
          {Variable->getNameAsString(), locate(U, Own.Updated), IsLost});
  }
  return Found;
}

} // namespace accc::frontend
