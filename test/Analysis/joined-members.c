// The pass over subscripts takes an element's members together, but not a guarded read with them.
// RUN: rm -rf %t && mkdir %t && accc --acc-emit=%t %s -o %t/program
// RUN: sed -n '/^static int accc_plan_1_search1/,/^}/p' %t/joined-members.accc.h \
// RUN:   | grep 'p_read_end = ACCC_MAX' | count 2
// RUN: %simulated ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=3 %t/program 2>&1 | FileCheck %s
// CHECK: upload {{.*}} variable=p bytes=1204
// CHECK: launch kernel
// CHECK: 113 156
#include <stdio.h>

struct Point { int x, y, z; };

static void gather(int n, const int *at, const struct Point *p, int *sums) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int sum = p[at[i]].x + p[at[i]].y + p[at[i]].z;
    if (at[i] < 5) sum += p[at[i] + 100].x + 10;
    sums[i] = sum;
  }
}

int main(void) {
  struct Point p[200];
  for (int i = 0; i < 200; i++) p[i] = (struct Point){i, i + 1, i + 2};
  int at[] = {0, 51}, sums[2];
  gather(2, at, p, sums);
  printf("%d %d\n", sums[0], sums[1]);
}
