//===- Numerics.h - Functions of numbers that OpenCL C lacks ----*- C++ -*-===//

#ifndef ACCC_CODEGEN_OPENCL_NUMERICS_H
#define ACCC_CODEGEN_OPENCL_NUMERICS_H

#include "IR/Expr.h"

namespace accc::codegen {

/// The definition that a call of \p Callee with a result of \p Ty needs. Empty
/// if it is not one of this file's.
std::string numericFunction(ir::Intrinsic Callee, ir::Type Ty);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_OPENCL_NUMERICS_H
