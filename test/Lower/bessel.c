// Bessel's functions, remquo and the inverse complex functions, against the
// host's at every size and at the special values.
// RUN: %compare --all-regions %s
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { N = 1200, Orders = 9, Special = 16 };
static const int orders[Orders] = {0, 1, 2, 5, -3, 19, 40, 171, -300};
static const double special[Special] = {
    0,  -0.0, 1,    -1,   NAN,   INFINITY, -INFINITY, 1e-310,
    20, -2.5, 1e-9, -0.5, 1e300, -1e30,    1e-38,     3e8};
static double x[N], J[Orders][N], Y[Orders][N];
static float Jf[Orders][N], Yf[Orders][N];
static int wrong;

// Beside a zero, an error counts against `scale` and not against the result.
static void hold(const char *name, double a, double b, double got, double right,
                 double scale, double error, double least) {
  int agrees =
      isnan(right) ? isnan(got)
      : isinf(right) || (right == 0 && (b == 0 || isinf(b)))
          ? got == right && !signbit(got) == !signbit(right)
          : fabs(got - right) <= error * fmax(fabs(right), scale) + least;
  if (!agrees && wrong++ < 30)
    printf("%s(%g, %.17g) is %.17g, not %.17g\n", name, a, b, got, right);
}

static void bessel(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    float single = x[i];
    J[0][i] = j0(x[i]), J[1][i] = j1(x[i]);
    Y[0][i] = y0(x[i]), Y[1][i] = y1(x[i]);
    Jf[0][i] = j0f(single), Jf[1][i] = j1f(single);
    Yf[0][i] = y0f(single), Yf[1][i] = y1f(single);
    for (int k = 2; k < Orders; k++) {
      J[k][i] = jn(orders[k], x[i]), Y[k][i] = yn(orders[k], x[i]);
      Jf[k][i] = jnf(orders[k], single), Yf[k][i] = ynf(orders[k], single);
    }
  }
  for (int k = 0; k < Orders; k++)
    for (int i = 0; i < N; i++) {
      int n = orders[k];
      float single = x[i];
      double size = fabs(x[i]), steps = 8 + fabs(n);
      double wave = size > fmax(fabs(n), 0.5) ? sqrt(M_2_PI / size) : 0;
      double error = steps * DBL_EPSILON, coarse = steps * FLT_EPSILON;
      hold("jn", n, x[i], J[k][i], jn(n, x[i]), wave, error, DBL_MIN);
      hold("yn", n, x[i], Y[k][i], yn(n, x[i]), wave, error, DBL_MIN);
      hold("jnf", n, single, Jf[k][i], jnf(n, single), wave, coarse, FLT_MIN);
      hold("ynf", n, single, Yf[k][i], ynf(n, single), wave, coarse, FLT_MIN);
    }
}

static void pairs(void) {
  static double complex z[N], w[6][N];
  static double rest[N];
  static int quotient[N];
  for (int i = 0; i < N; i++)
    z[i] = i < Special * Special
               ? CMPLX(special[i / Special], special[i % Special])
               : CMPLX(x[i * 7 % N] / 9, x[i * 13 % N] / -5);
#pragma acc region
  for (int i = 0; i < N; i++) {
    w[0][i] = casin(z[i]), w[1][i] = cacos(z[i]), w[2][i] = catan(z[i]);
    w[3][i] = casinh(z[i]), w[4][i] = cacosh(z[i]), w[5][i] = catanh(z[i]);
    rest[i] = remquo(creal(z[i]), cimag(z[i]), &quotient[i]);
  }
  const char *names[] = {"casin",  "cacos",  "catan",
                         "casinh", "cacosh", "catanh"};
  double complex (*functions[])(double complex) = {casin,  cacos,  catan,
                                                   casinh, cacosh, catanh};
  for (int i = 0; i < N; i++) {
    double a = creal(z[i]), b = cimag(z[i]), error = 8 * DBL_EPSILON;
    for (int k = 0; k < 6; k++) {
      double complex got = w[k][i], right = functions[k](z[i]);
      // C leaves the signs open beside a NaN.
      if (isnan(a) || isnan(b)) {
        got = CMPLX(fabs(creal(got)), fabs(cimag(got)));
        right = CMPLX(fabs(creal(right)), fabs(cimag(right)));
      }
      hold(names[k], a, b, creal(got), creal(right), 0, error, DBL_MIN);
      hold(names[k], a, b, cimag(got), cimag(right), 0, error, DBL_MIN);
    }
    int bits = 0;
    hold("remquo", a, b, rest[i], remquo(a, b, &bits), 0, 0, 0);
    hold("quotient", a, b, quotient[i], bits, 0, 0, 0);
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i < Special  ? special[i]
           : i % 3 == 0 ? 0.037 * i
           : i % 3 == 1 ? 0.41 * i - 30
                        : exp(0.06 * (i - 600));
  bessel();
  pairs();
  printf("%d wrong\n", wrong);
}
