// RUN: %compare --all-regions %s | FileCheck %s
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { N = 20011 };
static int x[N], grid[150][90];
static float y[N];

// CHECK-LABEL: operators:
// CHECK-DAG: Sum reduction generated for 'sum'
// CHECK-DAG: Sum reduction generated for 'narrow'
// CHECK-DAG: Product reduction generated for 'product'
// CHECK-DAG: Min reduction generated for 'least'
// CHECK-DAG: Max reduction generated for 'most'
// CHECK-DAG: Max reduction generated for 'peak'
// CHECK-DAG: Bitwise and reduction generated for 'all'
// CHECK-DAG: Bitwise or reduction generated for 'any'
// CHECK-DAG: Bitwise xor reduction generated for 'parity'
// CHECK-DAG: Logical and reduction generated for 'small'
// CHECK-DAG: Logical or reduction generated for 'seen'
static void operators(int n) {
  long sum = 9;
  unsigned product = 3, all = ~0u, any = 1024, parity = 5;
  unsigned char narrow = 200;
  int least = 50, most = -5, small = 1, seen = 0;
  float peak = -1;
#pragma acc region
  for (int i = 0; i < n; i++) {
    sum = sum - x[i] + 2 * i;
    narrow += x[i];
    product *= x[i] | 1;
    least = least < x[i] ? least : x[i];
    if (x[i] >= most) most = x[i];
    peak = fmaxf(peak, y[i]);
    all &= x[i] | 64, any |= x[i], parity ^= x[i] * i;
    small = small && x[i] < 500;
    seen = seen || x[i] == 77;
  }
  printf("%ld %u %u %d %d %g %u %u %u %d %d\n", sum, narrow, product, least, most, peak, all,
         any, parity, small, seen);
}

// CHECK-LABEL: places:
// CHECK-DAG: 'row' follows the first extreme of 'best'
// CHECK-DAG: 'last' follows the last extreme of 'worst'
// CHECK-DAG: Last value kept for 'odd'
static void places(int rows, int cols) {
  int best = -1, row = -1, col = -1, worst = 1000, last = -1, odd = -1;
#pragma acc region
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) {
      if (grid[r][c] > best) best = grid[r][c], row = r, col = c;
      if (grid[r][c] <= worst) worst = grid[r][c], last = r * 1000 + c;
      if (grid[r][c] == 13) odd = r - c;
    }
  printf("%d %d %d %d %d %d\n", best, row, col, worst, last, odd);
}

// CHECK-LABEL: lookAlikes:
// CHECK-DAG: Loop carried dependence of 'alternating' prevents
// CHECK-DAG: Loop carried dependence of 'horner' prevents
// CHECK-DAG: Loop carried dependence of 'truncated' prevents
// CHECK-DAG: Loop carried dependence of 'mixed' prevents
static void lookAlikes(int n) {
  int alternating = 0, truncated = -3000;
  unsigned horner = 0, mixed = 1;
#pragma acc region
  {
    for (int i = 0; i < n; i++) x[i] += 1;
    for (int i = 0; i < n; i++) alternating = x[i] - alternating;
    for (int i = 0; i < n; i++) horner = horner * 31 + x[i];
    for (int i = 0; i < n; i++) truncated += 0.25 * x[i];
    for (int i = 0; i < n; i++) mixed += x[i], mixed ^= i;
  }
  printf("%d %u %d %u\n", alternating, horner, truncated, mixed);
}

// A truth value that no iteration updates keeps its number.
// CHECK-LABEL: untouched:
// CHECK-DAG: Logical and reduction generated for 'every'
// CHECK-DAG: Logical or reduction generated for 'some'
static void untouched(int above) {
  int every = 7, some = -2;
#pragma acc region
  for (int i = 0; i < N; i++)
    if (x[i] > above) every = every && x[i] != 1, some = some || x[i] == 1;
  printf("%d %d\n", every, some);
}

// The product of a stretch is too small for a float, and the whole is not.
// CHECK-LABEL: tinyFactors:
// CHECK: Complex product made in stretches
static void tinyFactors(int n) {
  static float complex f[N];
  float complex p = 0x1p100f;
  for (int i = 0; i < n; i++) f[i] = i < 2 ? 0x1p-80f : I;
#pragma acc region
  for (int i = 0; i < n; i++) p *= f[i];
  printf("%a\n", cabsf(p));
}

int main(void) {
  for (int i = 0; i < N; i++) x[i] = i * 37 % 101 + 3, y[i] = i % 1000 ? i % 777 : NAN;
  for (int i = 0; i < 150 * 90; i++) grid[i / 90][i % 90] = (i * 11 + 5) % 53;
  operators(N), operators(1), operators(0), operators(257);
  places(150, 90), places(1, 3), places(0, 90), places(33, 65);
  lookAlikes(N);
  untouched(1000), untouched(102);
  tinyFactors(N);
}
