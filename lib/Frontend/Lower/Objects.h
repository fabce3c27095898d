//===- Objects.h - Making and destroying objects ----------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_OBJECTS_H
#define ACCC_FRONTEND_LOWER_OBJECTS_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// Initializers.cpp
/// The address of \p Object must be stable.
void initialize(Lowering &L, const Place &Object, const Expr *Init);
void buildAggregate(Lowering &L, const Expr *E, const Place &Object);
/// A new object, which lives to the end of the full expression if
/// \p IsTemporary, and otherwise to that of its scope.
Place materialize(Lowering &L, const Expr *Init, bool IsTemporary);

// Constructors.cpp
void construct(Lowering &L, const CXXConstructExpr *E, const Place &Object);
/// What a constructor does before its body.
void runInitializers(Lowering &L, const CXXConstructorDecl *Constructor);
Value placementNew(Lowering &L, const CXXNewExpr *E);
void destroy(Lowering &L, const Place &Object);
/// What a destructor does after its body.
void destroyParts(Lowering &L, const CXXRecordDecl *Class);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_OBJECTS_H
