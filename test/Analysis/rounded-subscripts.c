// A fused multiply and add would put the last value into a bin that the pass
// over the subscripts does not find.
// RUN: %compare --all-regions %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

// CHECK-LABEL: fusible:
// CHECK: The kernels round each multiply and each add
static void fusible(int *count, const float *x, int n, float scale, float shift) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    float place = x[i] * scale - shift;
    count[(int)(place * 0x1p26f)]++;
  }
}

// CHECK-LABEL: plain:
// CHECK-NOT: The kernels round
static void plain(int *count, const float *x, int n, float scale, float shift) {
#pragma acc region
  for (int i = 0; i < n; i++) count[(int)((x[i] - shift) * scale)]++;
}

// CHECK-LABEL: summedInOrder:
// CHECK-NOT: Its extent is not known
// CHECK: Its extent is found by a pass
static void summedInOrder(float *sum, const float *volume, int n, float step) {
#pragma acc region
  for (int ray = 0; ray < n; ray++) {
    float at = ray % 8, total = 0;
    for (int k = 0; k < 100; k++) {
      total += volume[(int)at];
      at += step;
    }
    sum[ray] = total;
  }
}

int main(void) {
  int n = 1000, *count = calloc(8, sizeof *count);
  float *x = malloc(n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = 1 + 0x1p-12f;
  fusible(count, x, n, 1 + 0x1p-12f, 1 + 0x1p-11f);
  plain(count, x, n, 2, 0);
  float *sum = malloc(n * sizeof *sum);
  summedInOrder(sum, x, n, 0.3f);
  printf("%.2f\n", sum[n - 1]);
  for (int bin = 0; bin < 8; bin++) printf("%d\n", count[bin]);
}
