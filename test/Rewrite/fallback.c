// Private variables are private on the host as they are on a device.
// RUN: accc -Wall -Werror %s -o %t
// RUN: env ACCC_OFFLOAD=never %t | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate %t | FileCheck %s
#include <stdio.h>

int main(void) {
  int out[100], scalar = 1, first = 2, unnamed = 3, row[2] = {4, 5};
  int heap[4] = {6, 7, 8, 9}, *window = heap;
#pragma acc parallel loop firstprivate(first, row, window[1 : 2]) private(scalar)
  for (int i = 0; i < 100; i++) {
    unnamed = scalar = i;
    out[i] = scalar + unnamed + first + row[1] + window[2];
    row[0] = window[1] = -1;
  }
  // CHECK: 213 1 2 3 4 7
  printf("%d %d %d %d %d %d\n", out[99], scalar, first, unnamed, row[0], heap[1]);

#pragma acc kernels
#pragma acc loop private(scalar)
  for (int i = 0; i < 100; i++) {
    scalar = -i;
    out[i] = scalar;
  }
  // CHECK-NEXT: -99 1
  printf("%d %d\n", out[99], scalar);
}
