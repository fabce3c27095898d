//===- Roles.h - How loops read and update their variables ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_ROLES_H
#define ACCC_FRONTEND_LOWER_VARIABLES_ROLES_H

#include "Frontend/Lower/Variables/Usage.h"

#include "llvm/ADT/MapVector.h"

namespace accc::frontend::lowering {

/// What some code does with one variable.
struct Role {
  /// Its first change, if it has one.
  clang::SourceLocation Changed;
  /// A clause or an atomic directive speaks of it.
  bool HasClause = false;
  /// A loop has a private copy of it, which plays no part here.
  bool HasPrivateCopy = false;
  /// The value that it had before the code is used.
  bool ReadsFirst = false;
  /// Its value serves more than its own changes.
  bool IsRead = false;
  /// Its value decides whether it changes.
  bool IsTested = false;
  /// It gets a value that owes nothing to its old one: maybe, or surely.
  bool IsSet = false, IsOverwritten = false;
  /// A call or a `?:` makes its new value from its old one.
  bool MayChoose = false;
  /// Those of its other updates; none for what is no step of a reduction.
  llvm::SmallVector<std::optional<ir::ReductionOp>, 1> Operators;
};
using Roles = llvm::MapVector<const clang::ValueDecl *, Role>;
using LoopTest = llvm::function_ref<bool(const Directive &)>;
using LoopVisitor = llvm::function_ref<void(const Directive &, const Roles &)>;

/// In the construct as a whole.
Roles rolesIn(const LoweringSite &Site);
/// Of \p Item and its parts, in the statement under the construct.
Role roleOf(const LoweringSite &Site, const Section &Item);

/// Calls \p Visit for the outermost loop directives of the construct that pass
/// \p Test, with the roles in each.
void forEachLoop(const LoweringSite &Site, LoopTest Test, LoopVisitor Visit);

bool isIndependent(const LoweringSite &Site, const Directive &Loop);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_ROLES_H
