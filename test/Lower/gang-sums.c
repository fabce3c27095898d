// What a `loop seq` sums for its construct's own use stays firstprivate.
// RUN: accc --acc-require-offload -Wall -Werror %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s
// RUN: env ACC_DEVICE_TYPE=host %t | FileCheck %s
#include <stdio.h>

int main(void) {
  int weights[4] = {1, 2, 3, 4}, scaled[100], norm = 0;
  for (int round = 0; round < 2; round++) {
#pragma acc parallel
    {
#pragma acc loop seq
      for (int j = 0; j < 4; j++)
        norm += weights[j];
#pragma acc loop gang
      for (int i = 0; i < 100; i++)
        scaled[i] = i * norm;
    }
  }
  printf("%d %d\n", norm, scaled[7]);
  // CHECK: {{^}}0 70

  // The loop inside makes this one a result.
  int total = 0;
#pragma acc parallel
  {
#pragma acc loop seq
    for (int round = 0; round < 2; round++)
#pragma acc loop gang
      for (int i = 0; i < 100; i++)
        total += i;
    scaled[0] = total;
  }
  printf("%d %d\n", total, scaled[0]);
  // CHECK-NEXT: 9900 9900
}
