// Data with NaNs, zeros of both signs and huge terms, for tests of order.
#include <complex.h>
#include <math.h>
#include <stdio.h>

#ifndef REAL
#define REAL double
#define HUGE_TERM 0x1.8p1023
#endif
#ifndef PATTERNS
#define PATTERNS 11
#endif
typedef REAL real;

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SHOW(...)                                                              \
  do {                                                                         \
    real each[] = {__VA_ARGS__};                                               \
    showAll(each, sizeof each / sizeof *each);                                 \
  } while (0)

enum { ROWS = 64, COLUMNS = 96 };
int rows = ROWS, columns = COLUMNS, n = ROWS * COLUMNS, key[ROWS * COLUMNS];
real x[ROWS * COLUMNS], y[ROWS * COLUMNS], out[ROWS * COLUMNS];

static void showAll(const real *values, int count) {
  for (int i = 0; i < count; i++)
    if (i == 0 || count < 16 || i % 61 == 0 || i == count - 1)
      isnan(values[i]) ? printf(" nan") : printf(" %a", values[i]);
  puts("");
}

static int fill(int pattern) {
  for (int i = 0; i < n; i++) {
    x[i] = pattern < 4 ? (n - i) % 1001 + 1 : pattern < 6 ? -1 - i % 5 : 0;
    y[i] = 1, out[i] = 0, key[i] = i / 8;
  }
  switch (pattern) {
  case 1: x[n - 40] = NAN; break;
  case 2: x[n - 1] = NAN; break;
  case 3: x[300] = x[5000] = NAN, x[200] = INFINITY; break;
  case 4: x[200] = -0.0, x[289] = x[4000] = 0.0, x[5000] = -0.0; break;
  case 5: x[200] = 0.0, x[289] = x[4000] = -0.0, x[5000] = 0.0; break;
  // The source overflows, and its parts need not.
  case 6: x[0] = x[1] = HUGE_TERM, x[64] = x[65] = -HUGE_TERM; break;
  case 7: x[0] = x[4] = HUGE_TERM, x[512] = x[516] = -HUGE_TERM; break;
  // The other way round.
  case 8: x[0] = x[512] = HUGE_TERM, x[1] = x[513] = -HUGE_TERM; break;
  case 9:
    for (int i = 0; i < n; i++) x[i] = i / 4 % 2 == i % 2 ? HUGE_TERM : -HUGE_TERM;
    break;
  case 10: x[2] = x[3] = -HUGE_TERM, x[3000] = INFINITY; break;
  }
  return pattern < PATTERNS;
}
