//===- Library.h - What the walk asks about library code --------*- C++ -*-===//
//
// Library code is inlined like any other. These functions cover what has no
// body, and what its body would hide.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_LIBRARY_H
#define ACCC_FRONTEND_LOWER_LIBRARY_LIBRARY_H

#include "Frontend/Lower/Library/ScalarAlgorithms.h"
#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// Library.cpp
/// Lowers \p E by what it means, if a row of Models.def takes it.
std::optional<Value> modelCall(Lowering &L, const CallExpr *E,
                               const FunctionDecl *Callee);
/// Emits a body for the call that is being inlined, if a row takes it.
bool modelBody(Lowering &L);

// ScalarAlgorithms.cpp
/// The value of a call that scalarAlgorithmOf() knows.
Value scalarAlgorithm(Lowering &L, const CallExpr *E);

// Algorithms.cpp
/// An algorithm wraps its predicate in an adaptor. If \p Member is where that
/// keeps a function pointer, finds the function among the algorithm's
/// arguments.
const FunctionDecl *adaptedFunction(Lowering &L, const ValueDecl *Member);

// Sequence.cpp
/// C++20 spells `it < end` with `<=>`, in which no loop's bound can be seen.
std::optional<Value> compareIterators(Lowering &L,
                                      const CXXRewrittenBinaryOperator *E);

// Containers.cpp
/// Tells Normalize the size of a container whose elements are about to be used.
void noteExtent(Lowering &L, const CXXMethodDecl *Method,
                const Place &Container);
/// Whether \p Method returns an element of a container, whose class is certain.
bool yieldsWholeElement(const CXXMethodDecl *Method);
/// Whether the code at hand changes an element of a vector<bool>. Those share
/// words, so each change is made atomic.
bool changesSharedWord(Lowering &L);

// Lookups.cpp
/// Whether \p Call is a subscript of one of the program's maps. Its insertion
/// is a rare branch, so an obstacle there does not stand for the whole call.
bool mayInsert(const Frame &Call);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_LIBRARY_H
