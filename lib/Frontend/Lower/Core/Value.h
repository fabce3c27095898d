//===- Value.h - What lowering an expression yields -------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_VALUE_H
#define ACCC_FRONTEND_LOWER_CORE_VALUE_H

#include "IR/Build.h"

#include "clang/AST/DeclCXX.h"

namespace accc::frontend::lowering {

using ir::ExprRef;

struct AtomicAccess;

/// An object: in memory, in a variable, or never changed and so just a value.
struct Place {
  clang::QualType Ty;
  ExprRef Address = nullptr;
  /// How the user wrote it, and where.
  std::string Name = {};
  unsigned Line = 0;
  const ir::Var *Variable = nullptr;
  ExprRef Known = nullptr;
  /// A bit-field or a misaligned scalar. Address is then that of its record.
  const clang::FieldDecl *Packed = nullptr;
  /// The function that the place is, or always points to.
  const clang::FunctionDecl *Function = nullptr;
  /// The complete object that this is a base of, or is, where that is certain.
  const clang::CXXRecordDecl *Complete = nullptr;
  int64_t OffsetInComplete = 0;
  /// Set for the target of the atomic statement that is being lowered.
  AtomicAccess *Atomic = nullptr;
};

struct AtomicAccess {
  const clang::Expr *Target;
  Place Memory;
  const ir::Var *Old;
  /// What reading the target yields at this point of the statement.
  ExprRef Seen;
};

/// A scalar has Real, a complex number Real and Imag. A glvalue or an aggregate
/// has At.
struct Value {
  ExprRef Real = nullptr;
  ExprRef Imag = nullptr;
  Place At = {};
};

inline Place completeObject(clang::QualType Ty, ExprRef Address,
                            std::string Name) {
  return {.Ty = Ty,
          .Address = std::move(Address),
          .Name = std::move(Name),
          .Complete = Ty->getAsCXXRecordDecl()};
}

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_VALUE_H
