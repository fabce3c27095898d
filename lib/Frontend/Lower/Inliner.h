//===- Inliner.h - A function's body in place of a call ---------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_INLINER_H
#define ACCC_FRONTEND_LOWER_INLINER_H

#include "Frontend/Lower/Core/CallStack.h"
#include "IR/Recursion.h"

namespace accc::frontend::lowering {

class Lowering;

class Inliner {
public:
  explicit Inliner(Lowering &L) : L(L) {}

  /// \p Object and \p Args must be stable.
  Value invoke(const clang::FunctionDecl *Callee, const Place &Object,
               llvm::ArrayRef<Value> Args, const ExprRef &Slot);
  /// Set once inlining has made the region too large.
  const std::optional<ir::Remark> &excess() const { return TooLarge; }
  /// From now on a large function is lowered once, as a recursive one is.
  void callLargeFunctions() { CallsLargeOnes = true; }

private:
  bool hasRoomFor(const clang::FunctionDecl *Callee);
  Value inlineCall(const clang::FunctionDecl *Callee, const Place &Object,
                   llvm::ArrayRef<Value> Args, const ExprRef &Slot);
  bool isRecursive(const clang::FunctionDecl *Callee) const;
  bool isWorthCalling(const clang::FunctionDecl *Callee,
                      const ir::Body &Inlined) const;
  bool isOwnCall(const ir::Stmt &S) const;
  void appendCalls(ir::Body Stmts);
  Value callRecursive(const clang::FunctionDecl *Callee, const Place &Object,
                      llvm::ArrayRef<Value> Args, const ExprRef &Slot);
  bool canInline(const clang::FunctionDecl *Callee, size_t ArgumentCount);

  Lowering &L;
  std::map<const clang::FunctionDecl *, Usage> UsesOfCallees;
  /// The functions that were found to call themselves, or to be too large, by
  /// their keys in Bodies.
  std::map<const clang::FunctionDecl *, std::string> Recursive;
  ir::Functions Bodies;
  size_t InlinedCalls = 0;
  bool CallsLargeOnes = false;
  std::optional<ir::Remark> TooLarge;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_INLINER_H
