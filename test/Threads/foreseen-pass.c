// A pass over subscripts counts against a GPU before it has run. So work that
// would repay one but for the pass loads no driver, and goes to the threads.
// RUN: accc -O2 %s -o %t
// RUN: %simulated SIMULATED_GPU=1 ACC_NOTIFY=1 ACC_NUM_CORES=4 %t 2>&1 | FileCheck %s
// CHECK: threads run {{.*}} cause=the work would not repay starting a device
// CHECK-NEXT: launch kernel {{.*}} device=threads
// CHECK-NEXT: 0 2
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 20, SIZE = 1000 };

// The estimate counts every step, though few rows take any.
__attribute__((noinline)) static void walk(int *out, const int *next, int steps) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int at = i % SIZE;
    if (next[at] == 1)
      for (int step = 0; step < steps; step++)
        at = next[at];
    out[i] = at;
  }
}

int main(void) {
  // No allocation bounds it.
  int *out = malloc(N * sizeof *out), next[SIZE];
  for (int i = 0; i < SIZE; i++)
    next[i] = (i + 1) % SIZE;
  walk(out, next, 20000);
  printf("%d %d\n", out[0], out[2]);
}
