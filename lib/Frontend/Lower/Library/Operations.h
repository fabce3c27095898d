//===- Operations.h - Operators whose overloads Clang chose -----*- C++ -*-===//
//
// The standard says that find_if tests `pred(*it)`. Which operator() that is,
// and with which conversions, only overload resolution can tell. But any
// library's find_if has such an expression somewhere, and it follows from the
// types of the operands alone. So it is sought by those types, wherever it is,
// and lowered with operands of our own.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_OPERATIONS_H
#define ACCC_FRONTEND_LOWER_LIBRARY_OPERATIONS_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// An operator with its operands, or else an lvalue of one type.
struct Pattern {
  Pattern(QualType Ty, bool MayBeMoved = false)
      : Ty(Ty), MayBeMoved(MayBeMoved) {}
  /// The first operand of a call is what is called.
  Pattern(OverloadedOperatorKind Operator, std::vector<Pattern> Operands)
      : Operator(Operator), Operands(std::move(Operands)) {}

  OverloadedOperatorKind Operator = OO_None;
  std::vector<Pattern> Operands;
  QualType Ty;
  bool MayBeMoved = false;
};

/// An expression of some Pattern, with its lvalues from left to right.
struct Operation {
  const Expr *Whole;
  llvm::SmallVector<const Expr *, 4> Operands;
};

/// An expression of the \p Wanted pattern in the function that is being
/// inlined, or in its helpers.
std::optional<Operation> findOperation(Lowering &L, const Pattern &Wanted);
/// Lowers \p Found on \p Operands. Yields its truth, if it is a number.
Value lowerOperation(Lowering &L, const Operation &Found,
                     ArrayRef<Place> Operands);

/// Whether \p Test holds for any code that \p Function may run, nearest first.
/// Only the callees that pass \p Enters are searched.
bool anyReachable(const FunctionDecl *Function,
                  llvm::function_ref<bool(const FunctionDecl *)> Enters,
                  llvm::function_ref<bool(const Expr *)> Test);

/// The function that \p E calls or constructs by, or null.
const FunctionDecl *calleeOf(const Expr *E);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_OPERATIONS_H
