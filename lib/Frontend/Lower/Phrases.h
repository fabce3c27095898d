//===- Phrases.h - Operations whose overloads Clang has chosen --*- C++ -*-===//
//
// The standard says that find_if tests `pred(*it)`. Which operator() that is,
// and with which conversions, only overload resolution can tell. But any
// library's find_if has such an expression somewhere, and it follows from the
// types of the operands alone. So it is sought by those types, wherever it is,
// and lowered with operands of our own.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_PHRASES_H
#define ACCC_FRONTEND_LOWER_PHRASES_H

#include "clang/AST/Expr.h"

namespace accc::frontend::lowering {

/// An operator with its operands, or else an lvalue of one type.
struct Shape {
  Shape(clang::QualType Ty, bool MayBeMoved = false)
      : Ty(Ty), MayBeMoved(MayBeMoved) {}
  /// The first operand of a call is what is called.
  Shape(clang::OverloadedOperatorKind Operator, std::vector<Shape> Operands)
      : Operator(Operator), Operands(std::move(Operands)) {}

  clang::OverloadedOperatorKind Operator = clang::OO_None;
  std::vector<Shape> Operands;
  clang::QualType Ty;
  bool MayBeMoved = false;
};

/// An expression of some Shape, with its lvalues from left to right.
struct Phrase {
  const clang::Expr *Whole;
  llvm::SmallVector<const clang::Expr *, 4> Operands;
};

std::optional<Phrase> match(const clang::Expr *E, const Shape &Wanted);

/// Whether \p Test holds for any code that \p Function may run, nearest first.
/// Only the callees that pass \p Enters are searched.
bool anyReachable(const clang::FunctionDecl *Function,
                  llvm::function_ref<bool(const clang::FunctionDecl *)> Enters,
                  llvm::function_ref<bool(const clang::Expr *)> Test);

/// The function that \p E calls or constructs by, or null.
const clang::FunctionDecl *calleeOf(const clang::Expr *E);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_PHRASES_H
