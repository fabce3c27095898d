// Kernels that keep meeting a rare branch rest for a number of runs, and come back once it is gone.
// RUN: accc -O1 %s -o %t -lm
// RUN: env ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=4 ACC_NOTIFY=1 %t 2>&1 | grep -v '^launch\|^threads' | FileCheck %s
#include <math.h>
#include <stdio.h>

enum { N = 100000 };
static double in[N], out[N];

int main(void) {
  for (int run = 0; run < 12; run++) {
    in[N / 2] = run < 5 ? -1 : 0;
    fprintf(stderr, "run %d\n", run);
#pragma acc region
    for (int i = 0; i < N; i++) {
      if (in[i] < 0)
        fputs("negative\n", stderr);
      out[i] += exp(cos(in[i])) * pow(2, in[i]) > 0;
    }
  }
  fprintf(stderr, "sum %g\n", out[0] + out[N / 2] + out[N - 1]);
}

// CHECK:      run 1
// CHECK-NEXT: cause=an error branch is taken
// CHECK-NEXT: negative
// CHECK-NEXT: run 2
// CHECK-NEXT: cause=its last runs took an error branch
// CHECK-NEXT: negative
// CHECK:      run 4
// CHECK-NEXT: cause=an error branch is taken
// CHECK:      run 8
// CHECK-NEXT: cause=its last runs took an error branch
// CHECK-NEXT: run 9
// CHECK-NEXT: run 10
// CHECK-NEXT: run 11
// CHECK-NEXT: sum 36
