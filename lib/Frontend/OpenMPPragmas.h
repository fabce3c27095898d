//===- OpenMPPragmas.h - OpenMP's pragmas, from their text ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_OPENMPPRAGMAS_H
#define ACCC_FRONTEND_OPENMPPRAGMAS_H

#include "Frontend/SourceLog.h"

#include "llvm/ADT/DenseMap.h"

namespace clang {
class Stmt;
} // namespace clang

namespace accc::frontend {

struct OpenMPPragma {
  /// Its place in the SourceLog.
  size_t Entry;
  /// Those after `omp`, each with what follows it in parentheses.
  std::vector<std::pair<std::string, std::string>> Words = {};

  bool beginsWith(llvm::ArrayRef<llvm::StringRef> Start) const;
  bool sharesLoop() const;
  /// The items of all its clauses called \p Word.
  std::vector<llvm::StringRef> itemsOf(llvm::StringRef Word) const;
};

class OpenMPPragmas {
public:
  explicit OpenMPPragmas(const SourceLog &Log);

  /// Those right above \p S.
  llvm::ArrayRef<OpenMPPragma> at(const clang::Stmt *S) const;
  /// The loops in \p Whole that are shared among threads.
  std::vector<const clang::Stmt *>
  sharedLoopsIn(const clang::Stmt *Whole) const;
  bool hasThreadPrivate() const { return HasThreadPrivate; }

private:
  /// By the place of the token after them.
  llvm::DenseMap<clang::SourceLocation, std::vector<OpenMPPragma>> Ahead;
  bool HasThreadPrivate = false;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_OPENMPPRAGMAS_H
