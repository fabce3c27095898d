//===- Privates.h - Private copies of the host's variables ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_DIRECTIVES_PRIVATES_H
#define ACCC_FRONTEND_LOWER_DIRECTIVES_PRIVATES_H

#include "Frontend/Lower/Core/Value.h"
#include "Frontend/Lower/Variables/Traces.h"

namespace accc::frontend::lowering {

class Lowering;

/// Makes the copy that a private or firstprivate clause asks for.
void privatize(Lowering &L, const Section &Item, bool CopiesIn);

/// Each gang has its own copy of the construct's private arrays, but the region
/// has only one. So an array that serves \p Loop alone joins \p Privates.
/// Returns false if the iterations of \p Loop may still meet in another.
bool separateGangs(Lowering &L, const clang::Stmt *Loop,
                   std::vector<Section> &Privates);

/// The copies that no clause asks for, each made at its first mention.
class PrivateCopies {
public:
  explicit PrivateCopies(Lowering &L) : L(L) {}

  /// What a \p Variable from outside the region means: a copy where that is
  /// prescribed or cannot be told from it, and otherwise the host's object.
  Place outer(const clang::ValueDecl *Variable, const clang::Expr *Use);
  /// Makes the copies that each gang has for itself.
  ir::Body takeGangPrologue() { return std::move(GangPrologue); }
  /// The copies of the scalars that are firstprivate by default.
  llvm::DenseMap<Holder, const clang::ValueDecl *>
  implicitFirstPrivates() const;

private:
  Lowering &L;
  ir::Body GangPrologue;
  llvm::DenseMap<const clang::ValueDecl *, Place> Copies;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_DIRECTIVES_PRIVATES_H
