// A device that fails with the only copy stops the program at the next touch.
// RUN: accc -O1 %s -o %t
// RUN: not %simulated SIMULATED_GPU=1 ACCC_OFFLOAD=always %t touch 2>&1 | FileCheck %s
// CHECK: before
// CHECK-NEXT: accc: error: the device has failed, and holds the only copy of 'x': {{.*}}CL_OUT_OF_RESOURCES
// RUN: %simulated SIMULATED_GPU=1 ACCC_OFFLOAD=always %t 2>&1 | FileCheck %s --check-prefix UNTOUCHED --implicit-check-not accc
// UNTOUCHED: before
#include "churn.h"

unsigned *x;

int main(int argc, char **argv) {
  x = calloc(N, sizeof *x);
  churn(x);
  setenv("SIMULATED_LOSS", "1", 1);
  puts("before");
  return argc > 1 && churns_of(x) != 1;
}
