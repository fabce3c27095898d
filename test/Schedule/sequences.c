// Loops that look sequential, and are not.
// RUN: %compare %s --all-regions | FileCheck %s
#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { Side = 61, N = Side * Side };
static double x[N], y[N];
static int counts[N + 1];

static void show(const char *name, double extra) {
  double hash = 0;
  for (int i = 0; i < N; i++)
    hash += (y[i] + counts[i]) * (i % 89 + 1);
  printf("%s %.0f %.0f\n", name, hash, extra);
}

// CHECK-LABEL: pack:
// CHECK-NOT: prevents
static int pack(int n, double *packed, const double *a) {
  int k = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      packed[k++] = a[i * n + j];
  return k;
}

// CHECK-LABEL: pairs:
// CHECK-NOT: prevents
static long pairs(int n, double *distance, const double *at) {
  double *next = distance + 3;
#pragma acc region
  for (int i = 1; i < n; i++) {
    for (int j = i + 1; j < n; j++)
      *next++ = fabs(at[i] - at[j]);
    *next++ = i;
  }
  return next - distance;
}

// CHECK-LABEL: by_formula:
// CHECK-NOT: prevents
static void by_formula(int n, double *packed) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      packed[i * (i + 1) / 2 + j] = packed[i * (i + 1) / 2 + j] / 4 * 8 + j;
}

// Each row runs into the next.
// CHECK-LABEL: overlapping:
// CHECK: dependence of 'packed' prevents
static void overlapping(int n, double *packed) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i + 1; j++)
      packed[i * (i + 1) / 2 + j] = i - packed[i * (i + 1) / 2 + j];
}

// CHECK-LABEL: totals:
// CHECK-COUNT-2: Sum scan generated
static void totals(int n, double *sum, const double *term, int *start) {
#pragma acc region
  {
    for (int i = n - 2; i >= 0; i--)
      sum[i] = term[i] + sum[i + 1];
    for (int i = 0; i < n; i++)
      start[i + 1] += start[i];
  }
}

// CHECK-LABEL: largest:
// CHECK: 'best' follows the first extreme
static int largest(int n, const double *v) {
  int best = 2;
#pragma acc region
  for (int i = 3; i < n; i++)
    if (fabs(v[i]) > fabs(v[best]))
      best = i;
  return best;
}

// CHECK-LABEL: alternate:
// CHECK: Sum reduction generated for 'sum'
static double alternate(int n, const double *v) {
  double sum = 0, sign = 1;
#pragma acc region
  for (int i = 1; i < n; i++) {
    sum += sign * v[i];
    sign = -sign;
  }
  return 2 * sum + sign;
}

// CHECK-LABEL: rows:
// CHECK: Rows run in parallel after a test that their starts rise
static void rows(int n, const int *start, double *value) {
#pragma acc region
  for (int r = 0; r < n; r++)
    for (int k = start[r]; k < start[r + 1]; k++)
      value[k] = r - value[k];
}

// CHECK-LABEL: product:
// CHECK: Complex product made in stretches
static void product(int n, const double complex *z) {
  double complex p = 2 + I;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (i % 5)
      p *= z[i];
  printf("%g %g\n", isinf(cabs(p)) ? 1 : creal(p) + 0, isinf(cabs(p)) ? 1 : cimag(p) + 0);
}

// CHECK-LABEL: in_place:
// CHECK: Loop cut in two
// CHECK-NOT: prevents
static int in_place(int n, int kept) {
#pragma acc region
  {
    for (int i = 0; i < n - 1; i++)
      y[i] = y[i + 1] - y[i];
    for (int i = 0; i < n; i++)
      if (y[i] > 3)
        y[kept++] = y[i];
  }
  return kept;
}

// CHECK-LABEL: shared_scalar:
// CHECK: Loop cut in two
static void shared_scalar(int n) {
#pragma acc region
  for (int i = 1; i < n; i++) {
    double t = x[i] * 3;
    y[i] = t + 1;
    counts[i] = y[i - 1] - t;
  }
}

// CHECK-LABEL: runs:
// CHECK: Sum scan generated for 'k'
static int runs(int n, const int *length, double *out) {
  int k = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < length[i]; j++)
      out[k++] = i + j;
  return k;
}

// CHECK-LABEL: pivots:
// CHECK-NOT: not known
static void pivots(int n, double *a) {
#pragma acc region
  for (int k = 0; k < n; k++) {
    int p = k;
    for (int i = k + 1; i < n; i++)
      if (fabs(a[i * n + k]) > fabs(a[p * n + k]))
        p = i;
    for (int j = 0; j < n; j++) {
      double t = a[k * n + j];
      a[k * n + j] = a[p * n + j], a[p * n + j] = t;
    }
  }
}

// The second array's last element is set by some iterations only.
// CHECK-LABEL: scratch:
// CHECK-DAG: Privatized array 'all'
// CHECK-DAG: of 'some' prevents
static void scratch(int n, double *all, double *some) {
#pragma acc region
  {
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < 4; j++)
        all[j] = x[i + j];
      if (i % 3 == 0)
        all[1] = 7;
      y[i] = all[0] - all[1] * all[3];
    }
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < 3; j++)
        some[j] = x[i + j];
      if (i % 3 == 0)
        some[3] = i;
      y[i] += some[0] - some[2];
    }
  }
}

// CHECK-LABEL: planes:
// CHECK-NOT: prevents
static void planes(int rows, int columns, double *field) {
#pragma acc region
  for (int k = 0; k <= rows; k++)
    for (int i = 0; i < columns; i++) {
      field[k * (columns + 1) + i] = i;
      field[(rows + 1) * (columns + 1) + k * (columns + 1) + i] = k;
    }
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % 1001 - 600, counts[i] = i % 3;
  for (int n = 0; n <= Side; n += Side) {
    show("pack", pack(n, y, x));
    show("pairs", pairs(n, y, x));
    by_formula(n, y), show("formula", 0);
    overlapping(n, y), show("overlapping", 0);
    totals(n * n, y, x, counts), show("totals", 0);
    show("largest", largest(n * n, x));
    show("alternate", alternate(n * n, x));
  }
  rows(3000, counts, y), show("rows", 0);
  counts[1500] = 5;
  rows(3000, counts, y), show("rows that overlap", 0);

  double all[4], some[4];
  scratch(500, all, some), show("scratch", all[1] + some[3]);
  planes(20, 50, y), show("planes", 0);
  shared_scalar(N), show("scalar", 0);
  pivots(Side, y), show("pivots", 0);
  show("in place", in_place(N, 0));
  show("ahead of its reads", in_place(1000, 9));
  for (int i = 0; i < N; i++)
    counts[i] = i % 7 - 2;
  show("runs", runs(2000, counts, y));

  static double complex z[40000];
  for (int i = 0; i < 40000; i++)
    z[i] = i % 4001 == 1 ? 1 + 2 * I : i % 3 ? I : -1;
  product(0, z), product(77, z), product(40000, z);
  z[21] = INFINITY;
  product(40000, z);
}
