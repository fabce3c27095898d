//===- StatusFlow.h - The liveness of errno and the float flags -*- C++ -*-===//

#ifndef ACCC_FRONTEND_STATUSFLOW_H
#define ACCC_FRONTEND_STATUSFLOW_H

#include "Frontend/AST.h"
#include "Frontend/Lower/ErrorPaths.h"
#include "Frontend/Unit.h"

#include "clang/AST/StmtCXX.h"

namespace accc::frontend::status {

enum class Status {
  /// Any function of the library may change it, so a read after a call whose
  /// result is used is about that call, as in `if (!fopen(...)) perror(...)`.
  Errno,
  /// The program has set it to 0, and so means to see any later error.
  ClearedErrno,
  Flags
};

/// What running some code does to the status from before it.
struct Liveness {
  /// May read it.
  const clang::Stmt *Reader = nullptr;
  /// On every path that comes to the end of the code.
  bool Overwritten = false;
  /// A break or continue, or any other jump, may carry it away.
  bool MayBreak = false, MayLeave = false;

  bool isSettled() const { return Reader || Overwritten; }
  Liveness then(Liveness Next) const {
    if (isSettled())
      return *this;
    return {Next.Reader, Next.Overwritten, MayBreak || Next.MayBreak,
            MayLeave || Next.MayLeave};
  }
  Liveness orSkipped() const { return {Reader, false, MayBreak, MayLeave}; }
  /// Joins the jumps that may land at \p S.
  Liveness arriveAt(const clang::Stmt *S) const {
    return MayLeave &&
                   llvm::isa_and_present<clang::LabelStmt, clang::CXXCatchStmt>(
                       S)
               ? orSkipped()
               : *this;
  }
  /// Joins the jumps that end \p S, or a round of it.
  Liveness finish(const clang::Stmt *S) const {
    return MayBreak && (isLoop(S) || llvm::isa<clang::SwitchStmt>(S))
               ? orSkipped()
               : *this;
  }
  bool outlivesFunction() const { return !Overwritten || MayLeave; }
};

/// A statement, with the function that holds it.
using Occurrence = std::pair<const clang::FunctionDecl *, const clang::Stmt *>;

/// Follows one status through the functions of a file.
class StatusFlow {
public:
  StatusFlow(const Unit &U, Status What);
  /// What may read the status that \p Start, in \p Function, leaves.
  const clang::Stmt *readerAfter(const clang::FunctionDecl *Function,
                                 const clang::Stmt *Start);
  /// Whether \p Function itself may read it.
  bool isReadWithin(const clang::FunctionDecl *Function,
                    const clang::Stmt *Start);
  /// What may read the status that \p Function is called with, if this file has
  /// no call of it.
  const clang::Stmt *readerForOtherFiles(const clang::FunctionDecl *Function);
  /// Where errno may have been cleared, and not read, before \p Start.
  Occurrence clearingBefore(const clang::FunctionDecl *Function,
                            const clang::Stmt *Start);

private:
  /// The last statement that names errno before \p Place.
  const clang::Stmt *lastUseBefore(Occurrence Place);
  void noteOutcome(const clang::Stmt *S);
  /// Whether \p Condition asks if some call has failed.
  bool testsOutcome(const clang::Expr *Condition) const;
  /// Calls \p Visit with \p Start, and while it returns true, with the calls of
  /// the function.
  void ascend(const clang::FunctionDecl *Function, const clang::Stmt *Start,
              llvm::function_ref<bool(Occurrence)> Visit);
  bool reads(const clang::Stmt *S) const;
  bool overwrites(const clang::Stmt *S) const;
  Liveness ofCall(const clang::FunctionDecl *Callee);
  Liveness of(const clang::Stmt *S, bool IsDropped = true);
  Liveness ofPart(const clang::Stmt *Child, const clang::Stmt *S);
  Liveness ofLoop(const clang::Stmt *Loop);
  /// Of the rest of a function.
  Liveness after(Occurrence Place);

  const Unit &U;
  Status What;
  bool IsRead = false;
  lowering::ErrorPaths Errors;
  llvm::DenseMap<const clang::FunctionDecl *, llvm::SmallVector<Occurrence, 2>>
      Uses;
  llvm::DenseMap<const clang::FunctionDecl *, Liveness> Calls;
  llvm::DenseMap<const clang::FunctionDecl *, const clang::Stmt *>
      ReadersInCallers;
  llvm::DenseMap<const clang::FunctionDecl *, Occurrence> ClearingsInCallers;
  llvm::DenseMap<const clang::Stmt *, Liveness> Loops;
  llvm::DenseMap<Occurrence, Liveness> Rests;
  llvm::DenseMap<Occurrence, const clang::Stmt *> LastUses;
  /// What is given the result of a call that may fail.
  llvm::DenseSet<const clang::Decl *> Outcomes;
};

} // namespace accc::frontend::status

#endif // ACCC_FRONTEND_STATUSFLOW_H
