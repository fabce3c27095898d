//===- Unit.h - A parsed file and its constructs ----------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_UNIT_H
#define ACCC_FRONTEND_UNIT_H

#include "Frontend/Carrier.h"
#include "Frontend/Lower/Lower.h"
#include "Frontend/SourceLog.h"

#include "llvm/ADT/SetVector.h"

#include <deque>

namespace accc::frontend {

/// A directive in one function or instantiation, or outside all functions.
struct Site {
  Construct What;
  /// Null outside functions.
  const clang::FunctionDecl *Function = nullptr;
  /// The construct around it in the same function.
  const Site *Parent = nullptr;
  /// The `declare` directives in scope.
  std::vector<const Site *> Declared = {};

  /// The compute construct that it is or lies in, if any.
  const Site *compute() const {
    const Site *S = this;
    while (S && !S->What.Pragma.isCompute())
      S = S->Parent;
    return S;
  }
};

struct Unit {
  clang::ASTContext &Context;
  clang::Preprocessor &PP;
  const SourceLog &Log;
  const Carriers &Pragmas;
  /// A template has sites only in its instantiations.
  std::deque<Site> Sites = {};
  /// Those with a body, lambdas and instantiations included.
  llvm::SetVector<const clang::FunctionDecl *> Functions = {};
  /// Those of the templates that have errors, and no instantiation.
  std::vector<const clang::Stmt *> FaultyBodies = {};
};

/// Fills in the sites of \p U, and reports the directives that are misplaced.
void findSites(Unit &U);

/// The data constructs around \p S, outermost first, and visible `declare`s.
std::vector<Construct> enclosing(const Site &S);

/// Calls \p Function with the compute construct at \p S, as lowering sees it.
auto callOnSite(const Unit &U, const Site &S, auto Function) {
  auto Lookup = [&](const clang::Stmt *Carrier) {
    return U.Pragmas.read(Carrier);
  };
  return Function(
      LoweringSite{U.Context, S.Function, S.What, enclosing(S), Lookup});
}

/// Lowers the compute construct at \p S.
ir::Region lowerSite(const Unit &U, const Site &S);

/// Lowers \p Routine for calls from a construct of the kind \p Caller.
ir::Region lowerRoutine(const Unit &U, const clang::FunctionDecl &Routine,
                        ir::ConstructKind Caller);

/// The entry that ends \p S, at or after \p From. That is its semicolon, which
/// Clang leaves out of most statements.
size_t lastEntryOf(const Unit &U, const clang::Stmt &S, size_t From);

/// The name of the main file.
llvm::StringRef nameOf(const Unit &U);
ir::Location locate(const Unit &U, clang::SourceLocation Where);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_UNIT_H
