// Floating sums have the same bits at any number of threads, and at any size.
// RUN: accc -O2 %s -o %t -lm
// RUN: env ACC_NUM_CORES=1 ACC_NOTIFY=1 %t > %t.one 2> %t.notices
// RUN: FileCheck %s < %t.notices
// RUN: for count in 2 3 7 64; do env ACC_NUM_CORES=$count %t | diff - %t.one || exit; done
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void sums(int n, int bins) {
  float *x = malloc(n * sizeof *x), *running = malloc(n * sizeof *x);
  float *weight = calloc(bins, sizeof *x), rows[50];
  int *key = malloc(n * sizeof *key);
  for (int i = 0; i < n; i++)
    x[i] = sinf(i) + 1e-3f * (i % 777), key[i] = i * 2654435761u % bins;
  float sum = 0, total = 0;
  // CHECK-DAG: threads run {{.*}} line=[[#@LINE+1]]
#pragma acc region
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  // CHECK-DAG: threads run {{.*}} line=[[#@LINE+1]]
#pragma acc region
  for (int i = 0; i < n; i++)
    running[i] = total += x[i];
  // CHECK-DAG: threads run {{.*}} line=[[#@LINE+1]]
#pragma acc region
  for (int i = 0; i < n; i++)
    weight[key[i]] += x[i];
  // CHECK-DAG: threads run {{.*}} line=[[#@LINE+1]]
#pragma acc region
  for (int r = 0; r < 50; r++) {
    rows[r] = 0;
    for (int i = 0; i < n / 50; i++)
      rows[r] += x[r * (n / 50) + i];
  }
  printf("%a %a %a %a %a %a\n", sum, total, running[n / 2], weight[1], weight[bins - 1], rows[7]);
  free(x), free(running), free(weight), free(key);
}

int main(void) {
  for (int n = 500; n < 3000000; n = n * 2 + 1)
    sums(n, 37);
}
