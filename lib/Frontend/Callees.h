//===- Callees.h - The functions that code may call -------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_CALLEES_H
#define ACCC_FRONTEND_CALLEES_H

#include "Frontend/Unit.h"

#include "clang/AST/DeclCXX.h"

namespace accc::frontend {

using FunctionSet = llvm::SetVector<const clang::FunctionDecl *>;

/// A function that is named counts as called. A call whose target is not known
/// counts for each function of the file that could be its target.
class Callees {
public:
  explicit Callees(const Unit &U);

  /// Adds the functions that \p Node itself may call, and not its parts.
  void addOf(const clang::Stmt *Node, FunctionSet &Found) const;
  /// Adds those that \p Code and all its parts may call.
  void addWithin(const clang::Stmt *Code, FunctionSet &Found) const;
  /// Adds those that \p Function calls outside its body, for its members and
  /// bases.
  void addBesideBody(const clang::FunctionDecl *Function,
                     FunctionSet &Found) const;

private:
  void noteOverrider(const clang::CXXMethodDecl *Method,
                     const clang::FunctionDecl *Last);
  void noteAddresses(const clang::Stmt *S);
  void add(const clang::Decl *D, FunctionSet &Found) const;
  void addDestructor(clang::QualType Ty, FunctionSet &Found) const;
  void addWithParameters(clang::QualType FunctionType,
                         FunctionSet &Found) const;

  const clang::ASTContext &Context;
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::FunctionDecl *, 2>>
      Overriders;
  /// What a pointer or a std::function may stand for.
  FunctionSet Passed;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_CALLEES_H
