//===- Value.h - What lowering an expression yields -------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_VALUE_H
#define ACCC_FRONTEND_LOWER_VALUE_H

#include "Frontend/Lower/Emitter.h"

#include "clang/AST/Type.h"

namespace accc::frontend::lowering {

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
  /// The target of the atomic statement that is being lowered.
  bool IsAtomic = false;
};

/// A scalar has Real, a complex number Real and Imag. A glvalue or an aggregate
/// has At.
struct Value {
  ExprRef Real = nullptr;
  ExprRef Imag = nullptr;
  Place At = {};
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VALUE_H
