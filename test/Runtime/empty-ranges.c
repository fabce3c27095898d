// An array of which no elements were mapped counts as present, as on a rank
// that has no share of the work, and only until its clause ends.
// RUN: accc %s -o %t
// RUN: %simulated ACCC_MEMORY=separate not %t 2>&1 | FileCheck %s
#include <openacc.h>
#include <stdio.h>

static int total(int *values, int n) {
  int sum = 0;
#pragma acc parallel loop present(values) reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += ++values[i];
#pragma acc update self(values)
#pragma acc host_data use_device(values)
  sum += values == 0;
  return sum;
}

int main(int count, char **arguments) {
  int storage[1] = {7}, *values = storage, n = count - 1, sum = 0;
#pragma acc data copy(values[0:n])
  sum += total(values, n);
#pragma acc enter data copyin(values[0:n])
#pragma acc data present(values[0:n])
  sum += total(values, n);
  sum += total(values, n);
#pragma acc exit data delete(values)
  acc_create(values, 0);
  sum += total(values, n);
  acc_delete(values, 0);
  // CHECK: 0 7
  fprintf(stderr, "%d %d\n", sum, storage[0]);
  // CHECK-NEXT: 'values' {{.*}} is not present on the device
  return total(values, n);
}
