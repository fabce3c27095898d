/*===- complex.h - What an older C library hides from Clang -------*- C -*-===*/

#pragma GCC system_header

#include_next <complex.h>

#if defined(__USE_ISOC11) && !defined(__cplusplus) && !defined(CMPLX)
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif
