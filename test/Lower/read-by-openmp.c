// A region keeps the last value of a scalar that only an OpenMP clause reads,
// or that is set afterwards only as a thread's private copy.
// RUN: accc --acc-require-offload --acc-host-compiler=gcc -fopenmp %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s
#include <stdio.h>

int main(void) {
  int y[64], threads = 1, last = 0, count = 0;
#pragma acc region
  for (int i = 0; i < 64; i++) {
    y[i] = i;
    threads = i % 4;
    last = i;
  }
#pragma omp parallel reduction(+ : count) num_threads(threads)                 \
    private(last)
  {
    last = 1;
    count += last;
  }
  printf("%d %d %d\n", count, last, y[5]);
  // CHECK: 3 63 5
}
