//===- Checker.h - Errors that need the AST ---------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_CHECKER_H
#define ACCC_FRONTEND_CHECKER_H

#include "Frontend/Unit.h"

#include <set>

namespace clang {
class DeclContext;
class QualType;
} // namespace clang

namespace accc::frontend {

/// Reports directives in the wrong place, and operands of the wrong type.
class Checker {
public:
  explicit Checker(const Unit &U) : U(U) {}

  /// \p Outer is the statement that holds the carrier.
  void check(const Site &S, const clang::Stmt *Outer);
  void checkOutsideFunctions(const Site &S, const clang::DeclContext &Scope);

private:
  void error(clang::SourceLocation Where, const llvm::Twine &Message);
  void checkNesting(const Site &S);
  void checkLevels(const Site &S);
  void checkStatement(const Construct &C);
  void checkLoops(const Construct &C);
  void checkJumps(const Site &S);
  void checkClause(const Clause &C);
  void checkSection(const Clause &C, const Section &S);
  void checkRanges(const Clause &C, const Section &S);
  void checkInteger(const Operand &Arg);

  const Unit &U;
  /// Each instantiation of a template would repeat its errors.
  std::set<clang::SourceLocation> Reported;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_CHECKER_H
