//===- Quotient.cpp - Complex division of numbers of any size -------------===//

#include "CodeGen/Quotient.h"

#include "llvm/Support/FormatVariadic.h"

namespace accc::codegen {

// Each number is taken apart into a fraction and an exponent, so that a part
// of the quotient overflows or underflows only if the exact one does. The
// exponent of a zero is below that of any product. Where both parts are NaN,
// the result is that of C's Annex G.
//
// {0} is the type; {1} and {2} go around the name of a math function, and {4}
// before a definition.
constexpr char Text[] = R"(#ifndef ACCC_HAS_QUOTIENT_{0}
#define ACCC_HAS_QUOTIENT_{0}
{4}static int accc_exponent_{0}({0} x) {{
  return !{1}isfinite(x) ? 0 : x != 0 ? {1}ilogb{2}(x) : -10000;
}
{4}static {0} accc_dot_{0}({0} a, {0} b, {0} c, {0} d, int *unit) {{
  int ea = accc_exponent_{0}(a), eb = accc_exponent_{0}(b);
  int ec = accc_exponent_{0}(c), ed = accc_exponent_{0}(d);
  *unit = ea + ec < eb + ed ? eb + ed : ea + ec;
  return {1}ldexp{2}({1}ldexp{2}(a, -ea) * {1}ldexp{2}(c, -ec), ea + ec - *unit) +
         {1}ldexp{2}({1}ldexp{2}(b, -eb) * {1}ldexp{2}(d, -ed), eb + ed - *unit);
}
{4}static {0} accc_direction_{0}({0} x, int shrinks) {{
  return shrinks || {1}isnan(x) ? {1}copysign{2}(({0})({1}isinf(x) != 0), x) : x;
}
{4}__attribute__((noinline)) static {0} accc_quotient_{0}({0} a, {0} b, {0} c, {0} d) {{
  int top, bottom, other;
  int huge_top = {1}isinf(a) || {1}isinf(b), huge_bottom = {1}isinf(c) || {1}isinf(d);
  {0} norm = accc_dot_{0}(c, d, c, d, &bottom);
  {0} part = accc_dot_{0}(a, b, c, d, &top) / norm, towards;
  if (!{1}isnan(part) || !{1}isnan(accc_dot_{0}(b, -a, c, d, &other) / norm))
    return {1}ldexp{2}(part, top - bottom);
  if (c == 0 && d == 0)
    return a * {1}copysign{2}({3}, c);
  towards = accc_direction_{0}(a, huge_top) * accc_direction_{0}(c, huge_bottom) +
            accc_direction_{0}(b, huge_top) * accc_direction_{0}(d, huge_bottom);
  if (huge_top && {1}isfinite(c) && {1}isfinite(d))
    return towards * {3};
  return huge_bottom && {1}isfinite(a) && {1}isfinite(b) ? towards * 0 : part;
}
#endif
)";

std::string quotientFunction(ir::Type Ty, bool InOpenCL) {
  bool IsFloat = Ty == ir::Type::F32;
  std::string Name = IsFloat ? "float" : "double";
  return llvm::formatv(
      Text, Name, InOpenCL ? "" : "__builtin_", IsFloat && !InOpenCL ? "f" : "",
      "(" + Name + (InOpenCL ? ")INFINITY" : ")__builtin_huge_val()"),
      InOpenCL ? "ACCC_DEVICE " : "");
}

} // namespace accc::codegen
