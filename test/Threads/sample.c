// A few blocks run first. If they have more than their share of the work that
// would repay a GPU, the region is undone and weighed again.
// RUN: accc -O1 %s -o %t
// RUN: env OCL_ICD_VENDORS=%t.none ACC_NOTIFY=1 ACC_NUM_CORES=2 %t 2>&1 | FileCheck %s
#include <stdio.h>

enum { N = 4096 };
static long sums[N];

static long count(int n) { return n < 2 ? 1 : count(n - 1) + count(n - 2); }
static long walk(int times) { return times ? walk(times - 1) + count(13) : 0; }

int main(void) {
  // CHECK: threads run {{.*}} cause=the work would not repay starting a device
  // CHECK-NEXT: launch kernel
  // CHECK-NEXT: threads run {{.*}} cause=there is no device
  // CHECK-NEXT: launch kernel
#pragma acc region
  for (int i = 0; i < N; i++)
    for (int turn = 0; turn < (i / 64 == 16 ? 200 : 1); turn++)
      sums[i] += walk(2);
  long all = 0;
  for (int i = 0; i < N; i++)
    all += sums[i];
  // CHECK-NEXT: 12691328
  printf("%ld\n", all);
}
