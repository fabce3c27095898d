// Checked kernels find no miss in accesses that only they make.
// RUN: %simulated %compare --all-regions %s
// RUN: accc %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate \
// RUN:   ACCC_WAYS=vectors %t 2>&1 >/dev/null | FileCheck %s --implicit-check-not="host run"
#include <stdio.h>

enum { N = 67 };

// The vectors at both ends reach past the array.
// CHECK: asked {{.*}} function=differences {{.*}} way=vectors
static void differences(int n, float *y, const float *x, const int *at) {
#pragma acc kernels
  for (int i = 1; i < n - 1; i++) y[i] += x[i - 1] + x[i + 1] - x[at[i]];
}

// An element that is kept in a register may never be written.
// CHECK: launch kernel {{.*}} function=raise_to
static void raise_to(int n, int wanted, float *most, const float *x, const int *at) {
#pragma acc kernels
  for (int r = 0; r < n; r++)
    for (int k = 0; k < n; k++)
      if (x[at[k]] > most[r]) {
        if (wanted) most[r] = x[at[k]];
      }
}

int main(void) {
  _Alignas(64) float x[N], y[N];
  int at[N];
  for (int i = 0; i < N; i++) x[i] = i % 5, y[i] = i % 11, at[i] = i * 3 % N;
#pragma acc data copyin(x, at) copy(y)
  {
    differences(N, y, x, at);
    raise_to(N, 0, y, x, at);
    raise_to(N / 2, 1, y, x, at);
  }
  float sum = 0;
  for (int i = 0; i < N; i++) sum += y[i] * i;
  printf("%g\n", sum);
}
