//===- Obstacles.h - Saying what cannot run on a device ---------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_OBSTACLES_H
#define ACCC_FRONTEND_LOWER_CORE_OBSTACLES_H

#include "Frontend/Lower/Core/CallStack.h"

namespace accc::frontend::lowering {

/// Emits obstacles, each with the calls that lead to it.
class ObstacleReporter {
public:
  ObstacleReporter(clang::ASTContext &Context, Emitter &Out,
                   const CallStack &Stack)
      : Context(Context), Out(Out), Stack(Stack) {}

  /// \p What names the thing that prevents parallelization.
  void refuse(const ir::Message &What, const ir::Message &Remedy,
              const ir::Message &Cause = {});
  void refuseCall(const clang::FunctionDecl *Callee,
                  llvm::function_ref<ir::Message(llvm::StringRef Name)> Cause,
                  const ir::Message &Remedy);
  void refuseUndefined(const clang::FunctionDecl *Callee);
  void refuseType(clang::QualType Ty);
  Value refuseExpression(const clang::Expr *E, const ExprRef &Slot);
  const ir::Remark &last() const { return LastRefusal; }

  /// Stands for the result of code that was refused, or that never returns.
  Value unknown(clang::QualType Ty, bool IsPlace,
                const ExprRef &Slot = nullptr);
  Value unknown(const clang::Expr *E, const ExprRef &Slot = nullptr);

  /// Library code has met an obstacle, so the rest of the call is skipped.
  bool skipsLibraryCall() const { return LibraryRefused; }
  /// After a call. Back in the user's code, nothing more is skipped.
  void noteReturn() { LibraryRefused &= Stack.top().InLibrary; }
  void resume() { LibraryRefused = false; }

private:
  clang::ASTContext &Context;
  Emitter &Out;
  const CallStack &Stack;
  bool LibraryRefused = false;
  ir::Remark LastRefusal = {};
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_OBSTACLES_H
