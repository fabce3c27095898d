//===- Unreduced.cpp - Scalars that lack a reduction clause ---------------===//

#include "Frontend/Unreduced.h"

#include "Frontend/Lower/Variables/Roles.h"
#include "Frontend/Lower/Variables/Surroundings.h"

using namespace clang;
using namespace accc::frontend::lowering;

namespace accc::frontend {

/// Whether the program may look at \p Variable once the construct is over.
static bool isReadLater(const Unit &U, const LoweringSite &Site,
                        const VarDecl *Variable) {
  return Surroundings(Site).isReadAfter(Variable) ||
         (Variable->hasGlobalStorage() &&
          llvm::any_of(U.Functions, [&](const FunctionDecl *Other) {
            return Other != Site.Function &&
                   mayRead(Other->getBody(), Variable);
          }));
}

static std::vector<Unreduced> findUnreduced(const Unit &U,
                                            const LoweringSite &Site) {
  Roles Overall = rolesIn(Site);
  Usage Uses = usageOf(Site);
  std::vector<Unreduced> Found;
  VariableSet Seen;
  auto Search = [&](const Directive &Loop, const Roles &Inside) {
    for (const auto &[Named, Own] : Inside) {
      const auto *Variable = dyn_cast<VarDecl>(Named);
      if (!Variable || Own.Changed.isInvalid() || Overall[Named].HasClause ||
          Overall[Named].IsRead || (Own.IsTested && !Own.ReadsFirst) ||
          !Variable->getType().getNonReferenceType()->isArithmeticType() ||
          isDeclaredInside(Site, Variable) ||
          (Variable->hasLocalStorage() &&
           !Variable->getDeclContext()->Encloses(Site.Function)))
        continue;
      bool IsLost = isFirstPrivateByDefault(Site, Uses, Variable);
      if ((IsLost ? isReadLater(U, Site, Variable)
                  : Own.ReadsFirst && isIndependent(Site, Loop)) &&
          Seen.insert(Variable))
        Found.push_back(
            {Variable->getNameAsString(), locate(U, Own.Changed), IsLost});
    }
  };
  forEachLoop(
      Site,
      [&](const Directive &Loop) {
        return Site.Compute.Pragma.Kind != DirectiveKind::Kernels ||
               isIndependent(Site, Loop);
      },
      Search);
  // A loop with no directive may lose its result too.
  Roles Lost = Overall;
  Lost.remove_if([&](const auto &Entry) {
    return !Entry.second.ReadsFirst ||
           !isFirstPrivateByDefault(Site, Uses, Entry.first);
  });
  Search(Site.Compute.Pragma, Lost);
  return Found;
}

std::vector<Unreduced> findUnreduced(const Unit &U, const Site &Compute) {
  return callOnSite(U, Compute, [&](const LoweringSite &Site) {
    return findUnreduced(U, Site);
  });
}

} // namespace accc::frontend
