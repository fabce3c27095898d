//===- ScalarAlgorithms.h - min, max, clamp and swap of scalars -*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_SCALARALGORITHMS_H
#define ACCC_FRONTEND_LOWER_LIBRARY_SCALARALGORITHMS_H

#include "clang/AST/Expr.h"

namespace accc::frontend::lowering {

/// Standard functions that take scalars by reference but need no address.
enum class ScalarAlgorithm { None, Min, Max, Clamp, Swap };
ScalarAlgorithm scalarAlgorithmOf(const clang::Expr *E);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_SCALARALGORITHMS_H
