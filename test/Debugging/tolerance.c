// A sum in another order rounds differently. The tolerance says how much of
// that is no fault.
// RUN: accc -O1 %s -o %t && export ACCC_VERIFY=1
// RUN: %t 2>&1 | FileCheck %s --check-prefix=DEFAULT --implicit-check-not=accc
// RUN: env ACCC_VERIFY_TOLERANCE=1e-9 not %t 2>&1 | FileCheck %s
// DEFAULT: 10
// CHECK: error: ACCC_VERIFY: 'sum' is {{.*}} on the device, but {{.*}} on the host
#include <stdio.h>

static float x[10000];

int main(void) {
  float sum = 0;
  for (int i = 0; i < 10000; i++)
    x[i] = 0.1f;
#pragma acc region
  for (int i = 0; i < 10000; i++)
    sum += x[i];
  printf("%.0f\n", sum / 100);
}
