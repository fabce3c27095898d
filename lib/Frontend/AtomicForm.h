//===- AtomicForm.h - The forms of an atomic statement ----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_ATOMICFORM_H
#define ACCC_FRONTEND_ATOMICFORM_H

#include "Frontend/AST.h"
#include "Frontend/Directive.h"

namespace accc::frontend {

/// The parts of the statement under an atomic directive.
struct AtomicForm {
  /// Null if the statement has none of the forms that OpenACC allows.
  const clang::Expr *Target = nullptr;
  /// The expression that changes Target. Null for a read.
  const clang::Expr *Update = nullptr;
  /// A separate `v = Target`.
  const clang::Expr *Fetch = nullptr;
  bool FetchesFirst = false;
};
AtomicForm atomicFormOf(const clang::ASTContext &Context,
                        const Construct &Atomic);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_ATOMICFORM_H
