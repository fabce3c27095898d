// ACCC_VERIFY finds no fault where a device's buffer lies in the same page of
// the heap as an array of the host.
// RUN: accc %s -o %t
// RUN: %simulated ACCC_VERIFY=1 ACCC_MEMORY=separate %t 2>&1 | FileCheck %s --implicit-check-not=ACCC_VERIFY
#include <malloc.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 26000, Arrays = 30 };

int main(void) {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  int *all[Arrays], sum = 0;
  for (int k = 0; k < Arrays; k++) {
    all[k] = calloc(N, sizeof(int));
    acc_copyin(all[k], N * sizeof(int));
    acc_deviceptr(all[k]);
  }
  for (int k = 0; k < Arrays; k++) {
    int *a = all[k];
#pragma acc parallel loop present(a) reduction(+:sum)
    for (int i = 0; i < N; i++)
      sum += a[i] + 1;
  }
  printf("%d\n", sum);
  // CHECK: 780000
}
