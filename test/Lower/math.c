// math.h, complex.h and the compiler's builtins.
// RUN: %compare --all-regions %s
#include "Inputs/check.h"
#include <complex.h>
#include <math.h>
#include <stdlib.h>

static long long digits(double complex z) {
  return llround(creal(z) * 1e4) * 7 + llround(cimag(z) * 1e4);
}

int main(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    double x = (i - 100) * 0.25, whole;
    int exponent;
    double parts = frexp(x, &exponent) + modf(x, &whole);
    out[i] = lround(x) + lrint(x) * 3 + abs(i - 9) + !!signbit(x) +
             (long)(floorf(x) + fmax(x, 2) + pow(x, 2) + 1024 * parts) +
             exponent * 100 + (long)whole + !!isinf(1 / x) + !!isnan(x / x) +
             (fpclassify(x) == FP_ZERO) + llround(1e4 * sin(x) * M_PI);
  }
  show("real");

#pragma acc region
  for (int i = 0; i < N; i++) {
    unsigned v = (i + 1) * 2654435761u >> i % 9;
    out[i] = __builtin_clz(v) + 40 * __builtin_ctzll(v) +
             __builtin_popcount(v) * 3 + __builtin_parity(v) +
             __builtin_ffs(i) + __builtin_bswap32(v) + __builtin_bswap16(v) +
             __builtin_expect(i > 3, 1);
  }
  show("bits");

#pragma acc region
  for (int i = 0; i < N; i++) {
    long big = (i - 128L) * (1L << 56), sum, product;
    unsigned long rest;
    signed char small;
    out[i] = __builtin_add_overflow(big, big, &sum) +
             2 * __builtin_mul_overflow(i % 5 - 2L, big, &product) +
             4 * __builtin_usubl_overflow(i, 100, &rest) +
             8 * __builtin_sub_overflow(50, i, &small);
    out[i] += 16 * (small + rest + (sum >> 56) + (product >> 56));
  }
  show("overflow");

#pragma acc region
  for (int i = 0; i < N; i++) {
    double complex z = (i % 16 - 7.5) / 4 + (i / 16 - 8) * 0.25 * I, w = 2 - I;
    w *= z;
    w += 1.5;
    out[i] = digits(w / z) + digits(3 / z - conj(w)) + digits(csqrt(z)) +
             digits(cexp(z)) + digits(clog(z)) + digits(cpow(z, 1.5)) +
             digits(csin(z) + 2 * ccos(z)) + digits(ctanh(z)) +
             digits(cabs(z) + carg(z)) + (z == w);
  }
  show("complex");

#pragma acc region
  for (int i = 0; i < N; i++) {
    double complex z = 1e200 * (i + 1) + 1e200 * I;
    out[i] = !!isinf(cabs(z * z * z * z)) + 2 * !!isinf(cabs(z / (z - z))) +
             4 * digits(z / (2 * z));
  }
  show("infinite");
}
