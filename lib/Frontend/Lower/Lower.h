//===- Lower.h - From Clang's AST to a region -------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LOWER_H
#define ACCC_FRONTEND_LOWER_LOWER_H

#include "Frontend/Directive.h"
#include "IR/Region.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class DeclRefExpr;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace accc::frontend {

/// The construct that a statement carries, if it is a directive's carrier.
using ConstructLookup =
    llvm::function_ref<std::optional<Construct>(const clang::Stmt *)>;

struct LoweringSite {
  clang::ASTContext &Context;
  /// The function, instantiation or lambda body that holds the construct.
  const clang::FunctionDecl *Function;
  const Construct &Compute;
  /// The data constructs around it, outermost first, and visible `declare`s.
  llvm::ArrayRef<Construct> Enclosing;
  ConstructLookup Lookup;
};

/// Never fails: what cannot be lowered becomes an ir::Obstacle.
ir::Region lower(const LoweringSite &Site);

/// Lowers the routine Site.Function as Intrinsics.def describes, for calls from
/// a construct of the kind of Site.Compute.
ir::Region lowerRoutine(const LoweringSite &Site);

/// A scalar that is firstprivate though no clause says so.
struct ImplicitCopy {
  const clang::VarDecl *Variable;
  bool MayChange;
  /// A local variable of its name, around the statement, can take its place.
  bool CanBeHidden;
  /// A lambda in the statement names it, and could not capture a local.
  bool IsInLambda;
  std::vector<const clang::DeclRefExpr *> Mentions;
};

/// Those that the host could tell from the original: the construct may change
/// them, or a device may hold the original with another value.
std::vector<ImplicitCopy> implicitCopies(const LoweringSite &Site);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_LOWER_LOWER_H
