//===- Overflow.h - Arithmetic that tells whether it overflows --*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_OVERFLOW_H
#define ACCC_FRONTEND_LOWER_CORE_OVERFLOW_H

#include "Frontend/Lower/Core/Emitter.h"

namespace accc::frontend::lowering {

struct CheckedResult {
  ExprRef Wrapped, Overflows;
};

/// A sum, difference or product of stable integers that is to fit \p Ty.
CheckedResult checked(Emitter &Out, ir::Op Kind, ir::Type Ty, const ExprRef &A,
                      const ExprRef &B);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_OVERFLOW_H
