// Under -ftrapv an overflow sends the region to the host, which traps.
// RUN: accc -O1 -ftrapv %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 1000 2>&1 | FileCheck %s
// RUN: %simulated ACCC_OFFLOAD=always not --crash %t 10000000
// CHECK: launch kernel
// CHECK-NOT: host run
// CHECK: last 998000
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  static int a[1000];
  int scale = atoi(argv[1]), n = 500 * argc;
#pragma acc region
  for (int i = 0; i < n - 1; i++)
    a[i + 1] = i * scale;
  printf("last %d\n", a[999]);
}
