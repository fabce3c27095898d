//===- Traces.h - The roles of scalars in lowered code ----------*- C++ -*-===//
//
//   #pragma acc parallel loop
//   for (...) { Tally t{&sum}; t.add(x[i]); }
//
// The source shows that `sum` is lent, and no more. Once the construct is
// lowered, with every call inlined, its address can be followed to the stores.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_TRACES_H
#define ACCC_FRONTEND_LOWER_VARIABLES_TRACES_H

#include "Frontend/Lower/Variables/Roles.h"
#include "IR/Walk.h"

#include "llvm/ADT/PointerUnion.h"

namespace accc::frontend::lowering {

using Holder = llvm::PointerUnion<const ir::Var *, const ir::Array *>;

struct DirectedLoop {
  ir::Location Where;
  Directive Pragma;
};

/// What parts of the lowered code stand for.
struct Landmarks {
  std::vector<DirectedLoop> Loops;
  /// The copies of the scalars that are firstprivate by default.
  llvm::DenseMap<Holder, const clang::ValueDecl *> Scalars{};
};

/// The scalars of \p Marks in which the loops of \p Code accumulate a result.
VariableSet traceReductions(const LoweringSite &Site, ir::Stmts Code,
                            const Landmarks &Marks);

/// Where a scalar that lacks its reduction clause is reached through a table of
/// pointers, analysis cannot see that iterations meet in it. So such loops of
/// \p Code lose the directive's word that they do not.
void doubtIndependence(const LoweringSite &Site, const Usage &Uses,
                       ir::Body &Code);

/// Lowers the construct with \p Uses as a trial, and traces that.
VariableSet reductionsInLoweredCode(const LoweringSite &Site,
                                    const Usage &Uses);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_TRACES_H
