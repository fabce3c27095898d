//===- Helpers.h - The definitions that kernels use -------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_OPENCL_HELPERS_H
#define ACCC_CODEGEN_OPENCL_HELPERS_H

#include "IR/Expr.h"

#include <map>
#include <set>

namespace accc::codegen {

/// Macros and functions of OpenCL C, in the order in which they are defined.
enum class Helper {
  None,
  Doubles,
  WideAtomics,
  NoFusing,
  Checks,
  Links,
  Unroll,
  NoUnrollOnCpu,
  Restrict,
  Shared,
  MinMax,
  WarpBarrier,
  Barriers,
  Kernel,
  InOrder,
  WideVectors,
  Vectorize,
  NoVectors,
  ShiftOf,
  OnDevice,
  Shuffles,
  Fences,
  Posts,
  MatrixUnits,
  Copies,
};

/// Those that exist once for each type.
enum class TypedHelper { AtomicAdd, Mutable, AnyAlias, SharedAlias, Min, Max };

/// What goes ahead of a program's kernels. Their printers ask for its parts.
class Preamble {
public:
  void require(Helper Wanted);
  /// Returns its name.
  std::string require(TypedHelper Wanted, ir::Type Ty);
  /// Adds the definition of \p Callee, if OpenCL C lacks it.
  void define(ir::Intrinsic Callee, ir::Type Result);
  std::string text() const;

private:
  std::set<Helper> Plain;
  std::set<std::string> Functions;
  std::map<std::pair<TypedHelper, ir::Type>, std::string> Typed;
};

std::string openclType(ir::Type Ty);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_OPENCL_HELPERS_H
