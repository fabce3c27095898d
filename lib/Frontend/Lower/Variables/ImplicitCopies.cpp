//===- ImplicitCopies.cpp - Scalars that are firstprivate by default ------===//

#include "Frontend/Lower/Lower.h"

#include "Frontend/Lower/Variables/Surroundings.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace accc::frontend::lowering;

namespace accc::frontend {
namespace {

class MentionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  MentionFinder(const LoweringSite &Site, const Usage &Uses)
      : Site(Site), Uses(Uses) {}

  llvm::MapVector<const VarDecl *, ImplicitCopy> Copies;

  bool TraverseLambdaExpr(const LambdaExpr *E) override {
    llvm::SaveAndRestore Inside(InLambda, true);
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(E);
  }

  bool TraverseCXXRecordDecl(const CXXRecordDecl *D) override {
    llvm::SaveAndRestore Inside(InClass, true);
    return ConstDynamicRecursiveASTVisitor::TraverseCXXRecordDecl(D);
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableNamedBy(Name));
    if (!Variable || Name->isNonOdrUse() ||
        !(isFirstPrivateByDefault(Site, Uses, Variable) ||
          isPrivateGlobal(Variable)))
      return true;
    ImplicitCopy Fresh = {Variable,
                          Uses.mayChange(Variable),
                          !isElementOfPack(Variable),
                          false,
                          {}};
    ImplicitCopy &Copy = Copies.try_emplace(Variable, Fresh).first->second;
    Copy.IsInLambda |= InLambda && Variable->hasGlobalStorage();
    Copy.CanBeHidden &=
        !Copy.IsInLambda && !InClass && isPlainMention(Site, Uses, Name);
    // The methods of a local class mean the variable itself.
    if (!InClass)
      Copy.Mentions.push_back(Name);
    return true;
  }

private:
  /// A clause's own copy hides only the plain name of such a scalar.
  bool isPrivateGlobal(const VarDecl *Variable) const {
    auto Names = [&](const Section &Item) {
      return Item.Ranges.empty() &&
             variableNamedBy(Item.Base.Value) == Variable;
    };
    return Variable->hasGlobalStorage() && !Variable->isStaticDataMember() &&
           Variable->getType()->isScalarType() &&
           llvm::any_of(Site.Compute.Pragma.Clauses, [&](const Clause &C) {
             return C.Kind == ClauseKind::FirstPrivate &&
                    llvm::any_of(C.Sections, Names);
           });
  }

  const LoweringSite &Site;
  const Usage &Uses;
  bool InLambda = false, InClass = false;
};

} // namespace

std::vector<ImplicitCopy> implicitCopies(const LoweringSite &Site) {
  Usage Uses = usageOf(Site);
  MentionFinder Mentions(Site, Uses);
  Mentions.TraverseStmt(Site.Compute.Governed);
  if (Mentions.Copies.empty())
    return {};
  Surroundings Around(Site);
  std::vector<ImplicitCopy> Found;
  for (const auto &[Variable, Copy] : Mentions.Copies) {
    bool MayBeResident = !Around.isConfined(Variable) &&
                         Variable->getStorageClass() != SC_Register;
    if (!Variable->getType().isConstQualified() &&
        (Copy.MayChange || MayBeResident))
      Found.push_back(Copy);
  }
  return Found;
}

} // namespace accc::frontend
