//===- CallStack.h - The construct and its inlined calls --------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_CALLSTACK_H
#define ACCC_FRONTEND_LOWER_CORE_CALLSTACK_H

#include "Frontend/Lower/Core/Lifetimes.h"
#include "Frontend/Lower/Variables/Usage.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace accc::frontend::lowering {

/// The construct itself, or one inlined call.
struct Frame {
  const clang::FunctionDecl *Function;
  const Usage *Uses;
  Frame *Caller = nullptr;
  ir::Location CallSite = {};
  bool InLibrary = false;

  // What names mean.
  /// In a lambda, the closure.
  Place This = {};
  llvm::ArrayRef<Value> Arguments = {};
  std::map<const clang::Decl *, Place> Variables = {};

  // Where jumps go.
  std::optional<Jump> Break = {}, Continue = {}, Return = {};
  std::map<const clang::LabelDecl *, Jump> Labels = {};

  // The body, and its result.
  ir::Body Stmts = {};
  ExprRef ReturnSlot = nullptr;
  std::optional<Value> Result = {};
  /// Hold the result where there are several returns.
  std::vector<const ir::Var *> ResultVars = {};

  // What an expression tells those inside it.
  /// The expression whose value nothing uses.
  const clang::Expr *Discarded = nullptr;
  /// The outermost default argument or initializer that is being lowered.
  const clang::Expr *Defaulted = nullptr;
  /// What `this` means in a default member initializer.
  Place Initialized = {};
  /// The index of the element that an implicit array copy has reached.
  ExprRef ArrayIndex = nullptr;
  AtomicAccess *Atomic = nullptr;
  /// The values of Clang's OpaqueValueExprs.
  llvm::SmallDenseMap<const clang::Expr *, Value, 1> Opaque{};
  /// Objects that a library model puts in the place of subexpressions.
  llvm::SmallDenseMap<const clang::Expr *, Place, 1> Operands{};

  const Place &parameter(unsigned Index) const {
    return Variables.at(Function->getParamDecl(Index));
  }
};

class CallStack {
public:
  CallStack(const clang::FunctionDecl *Function, const Usage &Uses)
      : Root{Function, &Uses} {}

  Frame &top() const { return *Top; }
  Frame &root() { return Root; }
  bool isAtRoot() const { return Top == &Root; }
  /// Makes \p Next the top, for as long as the result lives.
  [[nodiscard]] llvm::SaveAndRestore<Frame *> enter(Frame &Next) {
    return {Top, &Next};
  }

private:
  Frame Root;
  Frame *Top = &Root;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_CALLSTACK_H
