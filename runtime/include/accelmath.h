/*===- accelmath.h - The math functions of PGI Accelerator code ---*- C -*-===*/

#ifndef ACCC_ACCELMATH_H
#define ACCC_ACCELMATH_H

/* Kernels call the standard functions under their own names. */
#include <math.h>

#endif /* ACCC_ACCELMATH_H */
