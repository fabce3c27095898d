//===- ImplicitCopies.cpp - Scalars that are firstprivate by default ------===//

#include "Frontend/Lower/Lower.h"

#include "Frontend/Lower/Surroundings.h"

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

  /// For each variable, whether all its mentions could mean a local instead.
  llvm::MapVector<const VarDecl *, bool> CanBeHidden;

  bool TraverseLambdaExpr(const LambdaExpr *E) override {
    llvm::SaveAndRestore Inside(InOtherFunction, true);
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(E);
  }

  bool TraverseCXXRecordDecl(const CXXRecordDecl *D) override {
    llvm::SaveAndRestore Inside(InOtherFunction, true);
    return ConstDynamicRecursiveASTVisitor::TraverseCXXRecordDecl(D);
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableNamedBy(Name));
    if (!Variable || Name->isNonOdrUse() ||
        !isFirstPrivateByDefault(Site, Uses, Variable))
      return true;
    // Such a function would have to capture the local.
    bool IsOutOfReach = InOtherFunction && !Variable->hasLocalStorage();
    CanBeHidden.try_emplace(Variable, !isElementOfPack(Variable))
        .first->second &= !IsOutOfReach && isPlainMention(Site, Uses, Name);
    return true;
  }

private:
  const LoweringSite &Site;
  const Usage &Uses;
  bool InOtherFunction = false;
};

} // namespace

std::vector<ImplicitCopy> implicitCopies(const LoweringSite &Site) {
  Usage Uses = usageOf(Site);
  MentionFinder Mentions(Site, Uses);
  Mentions.TraverseStmt(Site.Compute.Governed);
  if (Mentions.CanBeHidden.empty())
    return {};
  Surroundings Around(Site);
  std::vector<ImplicitCopy> Found;
  for (auto [Variable, CanBeHidden] : Mentions.CanBeHidden) {
    bool MayChange = Uses.mayChange(Variable);
    bool MayBeResident = !Around.isConfined(Variable) &&
                         Variable->getStorageClass() != SC_Register;
    if (!Variable->getType().isConstQualified() && (MayChange || MayBeResident))
      Found.push_back({Variable, MayChange, CanBeHidden});
  }
  return Found;
}

} // namespace accc::frontend
