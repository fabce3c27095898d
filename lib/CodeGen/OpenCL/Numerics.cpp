//===- Numerics.cpp - Functions of numbers that OpenCL C lacks ------------===//
//
// In the texts, $T is the type, and $f the suffix of its literals.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/OpenCL/Numerics.h"

#include "IR/Intrinsics.h"

using namespace accc::ir;

namespace accc::codegen {

// NVIDIA's assembler fuses any sum that names no rounding.
constexpr char UnfusedSum[] = R"(ACCC_DEVICE static $T accc_sum_$T($T a, $T b) {
#pragma OPENCL FP_CONTRACT OFF
#if ACCC_NVIDIA > 0
  $T sum;
  asm("add.rn.$P %0, %1, %2;" : "=$R"(sum) : "$R"(a), "$R"(b));
  return sum;
#else
  return a + b;
#endif
}
)";

// Long division with digits of 32 bits. Once the divisor's top bit is set, its
// first digit gives a guess that is at most 2 too large.
constexpr char DivideWide[] =
    R"(ACCC_DEVICE static ulong accc_divide_wide(ulong high, ulong low, ulong divisor) {
  ulong zeros = clz(divisor | 1), quotient = 0;
  divisor = (divisor | (divisor == 0)) << zeros;
  high = high << zeros | low >> 1 >> (63 - zeros);
  low <<= zeros;
  for (int k = 0; k < 2; k++, low <<= 32) {
    ulong digit = high / (divisor >> 32), rest = high - digit * (divisor >> 32);
    while (!(rest >> 32) &&
           (digit >> 32 || (rest << 32 | low >> 32) < digit * (uint)divisor)) {
      digit--;
      rest += divisor >> 32;
    }
    high = (high << 32 | low >> 32) - digit * divisor;
    quotient = quotient << 32 | digit;
  }
  return quotient;
}
)";

// From x = 20 on, Hankel's expansion gives the orders 0 and 1: its 26th term is
// below 1e-17. The recurrence C(k-1) + C(k+1) = 2k/x C(k) leads up from those,
// which is stable for Y, and for J while k < x.
//
// Otherwise J comes from the recurrence downward, from an order at which J is
// negligible, scaled so that J0 + 2 J2 + 2 J4 + ... = 1. The same pass sums
// Neumann's series for Y0 and Y1. Each 2k/x is rounded on its own: an error
// that they shared would act as one in x.
constexpr char Bessel[] =
    R"(typedef struct { $T j0, j1, jn, y0, y1; } accc_bessel_$T;
ACCC_DEVICE static $T accc_ratio_$T(long k, $T x, $T step) {
  return fma(($T)k, step, ($T)k * (fma(-step, x, 2.0$f) * step * 0.5$f));
}
ACCC_DEVICE static accc_bessel_$T accc_far_bessel_$T($T x) {
  $T w = 0.125$f / x, p0 = 1, q0 = 0, p1 = 1, q1 = 0;
#pragma unroll
  for (int k = sizeof x == 8 ? 26 : 8; k > 0; k--) {
    int square = (2 * k - 1) * (2 * k - 1);
    $T r0 = ($T)-square / k * w, r1 = ($T)(4 - square) / k * w;
    $T next0 = r0 * p0, next1 = r1 * p1;
    p0 = 1 - r0 * q0, q0 = next0;
    p1 = 1 - r1 * q1, q1 = next1;
  }
  $T size = 0.56418958354775628695$f / sqrt(x), s = sin(x), c = cos(x);
  $T even = size * (s + c), odd = size * (s - c);
  accc_bessel_$T at = {p0 * even - q0 * odd, p1 * odd + q1 * even, 0,
                       p0 * odd + q0 * even, q1 * odd - p1 * even};
  return at;
}
ACCC_DEVICE static accc_bessel_$T accc_near_bessel_$T(long n, $T x, int with_y) {
  accc_bessel_$T at = {1, 0.5$f * x, 1, 0, 0};
  $T series0 = 0, series1 = 0;
  if (x < (sizeof x == 8 ? 0x1p-27$f : 0x1p-12$f)) {
    for (long k = n; k > 0; k--)
      at.jn *= x / (2 * k);
  } else {
    long top = (long)(fmax(($T)n, x) + 12 * cbrt(x)) / 2 + 3;
    $T step = 2 / x, even = 1, odd = 0, total = 0;
    int scalings = 0;
    at.jn = 0;
    for (long k = top; k > 0; k--) {
      total += even;
      if (with_y) {
        $T share = (k & 1 ? -1 : 1) / ($T)(k * (k + 1));
        series0 += share * (k + 1) * even;
        series1 += share * (2 * k + 1) * odd;
      }
      odd = fma(accc_ratio_$T(2 * k, x, step), even, -odd);
      even = fma(accc_ratio_$T(2 * k - 1, x, step), odd, -even);
      if (n / 2 == k - 1)
        at.jn = n & 1 ? odd : even, scalings = 0;
      if (fabs(even) > 0x1p60$f) {
        even *= 0x1p-60$f, odd *= 0x1p-60$f, total *= 0x1p-60$f;
        series0 *= 0x1p-60$f, series1 *= 0x1p-60$f;
        scalings++;
      }
    }
    total = 2 * total + even;
    at.j0 = even / total, at.j1 = odd / total;
    at.jn = scalings ? ldexp(at.jn / total, -60 * scalings) : at.jn / total;
    series0 /= total, series1 /= total;
  }
  if (with_y) {
    $T shifted = log(x) - 0.11593151565841244881$f, unit = 0.63661977236758134308$f;
    at.y0 = unit * (shifted * at.j0 - 2 * series0);
    at.y1 = unit * ((shifted - 1) * at.j1 - series1) - unit * at.j0 / x;
  }
  return at;
}
ACCC_DEVICE static $T accc_upward_$T(long n, $T x, $T first, $T second) {
  $T step = 2 / x;
  for (long k = 1; k < n && isfinite(second); k++) {
    $T next = isinf(step) ? -step : fma(accc_ratio_$T(k, x, step), second, -first);
    first = second, second = next;
  }
  return n ? second : first;
}
ACCC_DEVICE __attribute__((noinline)) static $T accc_jn_$T(int order, $T at) {
  long n = order < 0 ? -(long)order : order;
  $T x = fabs(at), size = 0;
  if (isnan(x))
    return at;
  if (x >= 20 && x >= n) {
    if (isfinite(x)) {
      accc_bessel_$T far = accc_far_bessel_$T(x);
      size = accc_upward_$T(n, x, far.j0, far.j1);
    }
  } else if (n < 32 || n * log(1.36$f * x / n) > -750) {
    size = accc_near_bessel_$T(n, x, 0).jn;
  }
  return n & 1 && (order < 0) != (signbit(at) != 0) ? -size : size;
}
ACCC_DEVICE __attribute__((noinline)) static $T accc_yn_$T(int order, $T x) {
  long n = order < 0 ? -(long)order : order;
  $T size = x == 0 ? -INFINITY : x > 0 ? 0 : NAN;
  if (x > 0 && isfinite(x)) {
    accc_bessel_$T at = x >= 20 ? accc_far_bessel_$T(x) : accc_near_bessel_$T(0, x, 1);
    size = accc_upward_$T(n, x, at.y0, at.y1);
  }
  return n & 1 && order < 0 && isfinite(x) ? -size : size;
}
)";

static std::string instantiate(llvm::StringRef Text, Type Ty) {
  bool IsFloat = Ty == Type::F32;
  std::string Result;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] != '$') {
      Result += Text[At];
      continue;
    }
    // $P and $R are PTX's names for the type and for its registers.
    char Letter = Text[++At];
    Result += Letter == 'T'   ? (IsFloat ? "float" : "double")
              : Letter == 'P' ? (IsFloat ? "f32" : "f64")
              : Letter == 'R' ? (IsFloat ? "f" : "d")
                              : (IsFloat ? "f" : "");
  }
  return Result;
}

std::string numericFunction(Intrinsic Callee, Type Ty) {
  switch (Callee) {
  case Intrinsic::UnfusedSum:
    return instantiate(UnfusedSum, Ty);
  case Intrinsic::DivideWide:
    return DivideWide;
  case Intrinsic::BesselJ:
  case Intrinsic::BesselY:
    return instantiate(Bessel, Ty);
  default:
    return "";
  }
}

} // namespace accc::codegen
