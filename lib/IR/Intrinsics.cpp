//===- Intrinsics.cpp - The functions that Op::Call may name --------------===//

#include "IR/Intrinsics.h"

#include "llvm/ADT/STLExtras.h"

bool accc::ir::isMathFunction(llvm::StringRef Name) {
  static constexpr llvm::StringLiteral Names[] = {
      "acos",     "acosh",   "asin",      "asinh",    "atan",      "atan2",
      "atanh",    "cbrt",    "ceil",      "copysign", "cos",       "cosh",
      "erf",      "erfc",    "exp",       "exp10",    "exp2",      "expm1",
      "fabs",     "fdim",    "floor",     "fma",      "fmax",      "fmin",
      "fmod",     "hypot",   "ilogb",     "isfinite", "isinf",     "isnan",
      "isnormal", "ldexp",   "lgamma",    "log",      "log10",     "log1p",
      "log2",     "logb",    "nextafter", "pow",      "remainder", "rint",
      "round",    "signbit", "sin",       "sinh",     "sqrt",      "tan",
      "tanh",     "tgamma",  "trunc"};
  return llvm::is_contained(Names, Name);
}

bool accc::ir::roundsOrRaises(const Expr &E) {
  if (E.Ops.empty() ||
      llvm::is_contained({Op::Load, Op::Bitcast, Op::Neg, Op::Select}, E.Kind))
    return false;
  return isFloat(E.Ty) || isFloat(E.Ops[0]->Ty);
}

bool accc::ir::isExactMathFunction(llvm::StringRef Name) {
  static constexpr llvm::StringLiteral Names[] = {
      "ceil",  "copysign", "fabs",    "fdim",  "floor",     "fma",
      "fmax",  "fmin",     "fmod",    "ilogb", "isfinite",  "isinf",
      "isnan", "isnormal", "ldexp",   "logb",  "nextafter", "remainder",
      "rint",  "round",    "signbit", "sqrt",  "trunc"};
  return llvm::is_contained(Names, Name);
}
