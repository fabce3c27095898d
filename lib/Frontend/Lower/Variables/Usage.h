//===- Usage.h - What a piece of code does with its variables ---*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_USAGE_H
#define ACCC_FRONTEND_LOWER_VARIABLES_USAGE_H

#include "Frontend/AST.h"
#include "Frontend/Lower/Lower.h"

#include "llvm/ADT/SetVector.h"

namespace accc::frontend::lowering {

/// Holds canonical declarations.
using VariableSet = llvm::SetVector<const clang::Decl *>;

struct Usage {
  /// Pointed to, bound to a reference, or the target of an atomic.
  VariableSet Addressed;
  VariableSet Assigned;
  /// Named whole in a data clause.
  VariableSet Mapped;
  /// What all gangs change together: named whole in a reduction clause, reduced
  /// without one, the target of an atomic, or a global that a lambda changes.
  VariableSet Combined;
  /// The globals that its lambdas may change.
  VariableSet ChangedInLambda;
  /// It has a using-directive or an alias of a namespace.
  bool OpensNamespace = false;

  bool needsAddress(const clang::Decl *Variable) const {
    return Addressed.contains(Variable->getCanonicalDecl());
  }
  bool mayChange(const clang::Decl *Variable) const {
    return needsAddress(Variable) ||
           Assigned.contains(Variable->getCanonicalDecl());
  }

  void addCode(const clang::Stmt *Code, const LoweringSite &Site);
  void addFunction(const clang::FunctionDecl *Function,
                   const LoweringSite &Site);
  void addClauses(const Directive &Pragma);
};

/// Of the construct, with the data clauses that it can see.
Usage usageOf(const LoweringSite &Site);

/// Whether the construct stands for the whole body of a routine.
bool isRoutine(const LoweringSite &Site);
bool isDeclaredInside(const LoweringSite &Site, const clang::Decl *Variable);

/// Whether \p Mention, in the construct, is a bare name that means the same at
/// the directive.
bool isPlainMention(const LoweringSite &Site, const Usage &Uses,
                    const clang::DeclRefExpr *Mention);
/// Whether the construct's own `using namespace` may be what finds \p Variable.
bool mayBeFoundInside(const Usage &Uses, const clang::Decl *Variable);
/// Whether \p Variable shares its name with the rest of a pack.
bool isElementOfPack(const clang::VarDecl *Variable);
/// Whether OpenACC makes \p Variable firstprivate where no clause says so.
bool isFirstPrivateByDefault(const LoweringSite &Site, const Usage &Uses,
                             const clang::Decl *Variable);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_USAGE_H
