// A sum in another order may lead beyond what a pass over the subscripts finds.
// So the kernels check them.
// RUN: %compare %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

enum { Bins = 400 };

// CHECK-LABEL: byRowSum:
// CHECK: Generating copy(count[:])
// CHECK-NEXT: Its extent is found by a pass
// CHECK-NEXT: The kernels check its subscripts
static void byRowSum(int *count, const float *x, int n, int m) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int j = 0; j < m; j++) s += x[i * m + j];
    count[(int)s]++;
  }
}

// CHECK-LABEL: withClause:
// CHECK-NOT: Its extent
// CHECK: Sum reduction generated for 's'
static void withClause(int *count, const float *x, int n, int m) {
#pragma acc kernels copy(count[0:Bins])
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int j = 0; j < m; j++) s += x[i * m + j];
    count[(int)s]++;
  }
}

// CHECK-LABEL: resample:
// CHECK: Generating copyin(in[:])
// CHECK-NEXT: Its extent is found by a pass
// CHECK-NEXT: The kernels check its subscripts
static void resample(int *out, const int *in, const float *step, int n) {
  float at = 0;
#pragma acc region
  for (int i = 0; i < n; i++) {
    out[i] = in[(int)at];
    at += step[i];
  }
}

// CHECK-LABEL: inElement:
// CHECK: Generating copy(count[:])
// CHECK-NEXT: Its extent is found by a pass
// CHECK-NEXT: The kernels check its subscripts
static void inElement(int *count, const float *x, int n, int m) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    float sums[2] = {0, 0};
    for (int c = 0; c < 2; c++)
      for (int j = 0; j < m; j++) sums[c] += x[(2 * i + c) * m + j];
    count[(int)sums[i & 1]]++;
  }
}

// CHECK-LABEL: byAtomics:
// CHECK: Generating copy(count[:])
// CHECK-NEXT: Its extent is found by a pass
// CHECK-NEXT: The kernels check its subscripts
static void byAtomics(int *count, const float *x, int n) {
#pragma acc region
  {
    float sums[8] = {0};
    for (int i = 0; i < n; i++) sums[i * 3 % 8] += x[i];
    for (int i = 0; i < 64; i++) count[(int)sums[i % 8]]++;
  }
}

static long total(const int *x, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

int main(void) {
  int n = 8, m = 200000, *count = calloc(Bins, sizeof *count);
  float *x = malloc(n * m * sizeof *x);
  for (int i = 0; i < n * m; i++) x[i] = 0.001f;
  byRowSum(count, x, n, m);
  printf("%ld\n", total(count, Bins));
  withClause(count, x, n, m);
  inElement(count, x, n / 2, m);
  byAtomics(count, x, n * m);
  printf("%ld\n", total(count, Bins));

  int *out = malloc(n * m * sizeof *out), *ones = malloc(m * sizeof *ones);
  for (int i = 0; i < m; i++) ones[i] = 1;
  resample(out, ones, x, n * m);
  printf("%ld\n", total(out, n * m));
}
