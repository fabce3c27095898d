// Complex arithmetic at the ends of the range, and with infinities.
// RUN: %compare --all-regions %s
#include <complex.h>
#include <math.h>
#include <stdio.h>

#undef CMPLX
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))

enum { N = 64 };

static void show(double complex z) {
  for (int part = 0; part < 2; part++) {
    double x = part ? cimag(z) : creal(z);
    printf(" %.3e", isnan(x) ? NAN : x + 0.0);
  }
}

int main(void) {
  static const double pairs[][4] = {
      {1.5e308, 1.1e308, 30, 2},       {1e300, 1e-300, 1, 0},      {1e300, 0, 1e200, 1e-200},
      {3e-320, 1e-320, 1e-310, 2e-310}, {1, 2, 1.2e308, 1.7e308},   {1e-300, 2e-300, 1e-320, 0},
      {INFINITY, NAN, 1, 2},           {1, 2, INFINITY, NAN},      {1, -2, 0, 0},
      {3, 4, 5, 6},                    {0, 0, 1e-320, 1e300}};
  static const float small[][4] = {{3.1e38f, 2.9e38f, 2, 3}, {1e30f, 1e-30f, 1, 0}, {1e-44f, 3e-44f, 2e-40f, 1e-40f}};
  static double complex a[N], b[N], quotient[N], results[N][6];
  static float complex x[N], y[N];
  for (int i = 0; i < N; i++) {
    const double *p = pairs[i % 11];
    const float *q = small[i % 3];
    a[i] = CMPLX(p[0], p[1]), b[i] = CMPLX(p[2], p[3]);
    x[i] = CMPLX(q[0], q[1]), y[i] = CMPLX(q[2], q[3]);
  }
#pragma acc region
  for (int i = 0; i < N; i++)
    quotient[i] = a[i] / b[i], x[i] /= y[i];
  for (int i = 0; i < 11; i++)
    show(quotient[i]), show(x[i]), puts("");

  for (int i = 0; i < N; i++) {
    a[i] = i % 2 ? CMPLX(1.7e308, -1.5e308) : CMPLX(-5e-324, 1.5e-323);
    b[i] = i % 2 ? CMPLX(710.6, 1.4) : CMPLX(-710.6, 0.7);
    quotient[i] = i % 2 ? CMPLX(1e300, NAN) : CMPLX(NAN, INFINITY);
  }
#pragma acc region
  for (int i = 0; i < N; i++) {
    double complex *r = results[i];
    r[0] = csqrt(a[i]), r[1] = clog(a[i]);
    r[2] = cexp(b[i]), r[3] = csinh(b[i]), r[4] = ccosh(b[i]);
    r[5] = quotient[i] * b[i];
    quotient[i] *= CMPLX(1e300, 2);
  }
  for (int i = 0; i < 2; i++) {
    for (int k = 0; k < 6; k++)
      show(results[i][k]);
    show(quotient[i]), puts("");
  }

  static const double special[] = {0, -0.0, 1.5, -2, INFINITY, -INFINITY, NAN, 0.25};
  for (int i = 0; i < N; i++)
    a[i] = CMPLX(special[i / 8], special[i % 8]), b[i] = CMPLX(special[i * 3 % 7], special[i * 5 % 8]);
#pragma acc region
  for (int i = 0; i < N; i++) {
    double complex *r = results[i];
    r[0] = a[i] * b[i], r[1] = a[i] / b[i], r[2] = cexp(a[i]);
    r[3] = csinh(a[i]), r[4] = ctanh(a[i]), r[5] = cpow(a[i], b[i]);
  }
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 6; k++)
      show(results[i][k]);
    puts("");
  }
}
