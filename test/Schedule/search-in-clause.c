// The last index of a `region`'s range may be one too many. The search must
// still look ahead, and not take a launch for each iteration.
// RUN: accc -O1 %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
// CHECK-COUNT-5: launch kernel
// CHECK-NOT: launch kernel
// CHECK: found 400
#include <stdio.h>

static int numbers[6000];

static int find(const int *p, int n) {
  int j;
#pragma acc region copyin(p[0 : 5000])
  for (j = 0; j < n; j++)
    if (p[j] == 400) break;
  return j;
}

int main(void) {
  for (int i = 0; i < 5000; i++) numbers[i] = i;
  printf("found %d\n", find(numbers, 5000));
}
