//===- OpenCalls.h - A file's targets for a call of another -----*- C++ -*-===//

#ifndef ACCC_FRONTEND_OPENCALLS_H
#define ACCC_FRONTEND_OPENCALLS_H

#include "Frontend/Unit.h"
#include "IR/OpenCall.h"

namespace accc::frontend {

/// Calls \p Lower with \p Routine as the body of a construct like its caller.
ir::Region
callOnRoutine(const Unit &U, const clang::FunctionDecl &Routine,
              ir::ConstructKind Caller,
              llvm::function_ref<ir::Region(const LoweringSite &)> Lower);

/// A routine with a branch for each further target that \p U has for \p Call,
/// or nothing if it has none.
std::optional<ir::Region> lowerOpenCall(const Unit &U, const ir::OpenCall &Call,
                                        ir::ConstructKind Caller);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_OPENCALLS_H
