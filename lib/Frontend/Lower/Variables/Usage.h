//===- Usage.h - What a piece of code does with its variables ---*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_USAGE_H
#define ACCC_FRONTEND_LOWER_VARIABLES_USAGE_H

#include "Frontend/Lower/Lower.h"

#include "clang/AST/Expr.h"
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

/// The canonical variable or structured binding that \p E names, or null.
const clang::ValueDecl *variableNamedBy(const clang::Expr *E);

/// The code that \p S runs and that its children() may leave out: the sizes in
/// its types, and the source of an array's copy.
llvm::SmallVector<const clang::Stmt *, 2> hiddenPartsOf(const clang::Stmt *S);

/// Standard functions that take scalars by reference but need no address.
enum class ScalarAlgorithm { None, Min, Max, Clamp, Swap };
ScalarAlgorithm scalarAlgorithmOf(const clang::Expr *E);
/// The arguments of such a call, or the elements of its braced list.
llvm::ArrayRef<const clang::Expr *>
operandsOf(const clang::CallExpr *Algorithm);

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

bool isSameExpression(const clang::ASTContext &Context, const clang::Expr *A,
                      const clang::Expr *B);

/// What the assignment, increment or decrement \p S changes, or null.
const clang::Expr *targetOf(const clang::Stmt *S);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_USAGE_H
