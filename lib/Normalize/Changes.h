//===- Changes.h - What statements may change -------------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_CHANGES_H
#define ACCC_NORMALIZE_CHANGES_H

#include "IR/Region.h"
#include "IR/Walk.h"

namespace accc::norm {

struct Changes {
  explicit Changes(ir::Stmts List);
  /// Whether \p E has one value throughout. Pointers must be resolved.
  bool preserves(const ir::ExprRef &E) const;

  /// Notes that \p E is about to be moved past these changes. If it loads from
  /// another array than they store to, the launch must test that the two are
  /// apart.
  void relyOnPreserving(const ir::ExprRef &E, ir::Region &R) const;

  ir::VarSet Vars;
  ir::ArraySet DeclaredArrays;
  std::vector<ir::ExprRef> Places;
};

/// Whether two accesses are to different arrays or rows of the program, which
/// only the launch can show to be apart.
bool mayAlias(const ir::Expr &A, const ir::Expr &B);
/// Whether two accesses to arrays may ever touch a common byte.
bool mayShareBytes(const ir::Expr &A, const ir::Expr &B);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_CHANGES_H
