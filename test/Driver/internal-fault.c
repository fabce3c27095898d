// A crash of accc in one region leaves that region on the host, and no other.
// RUN: gcc -shared -fPIC %S/Inputs/crash-once.c -o %t.so
// On several cores, either region may be the first.
// RUN: env LD_PRELOAD=%t.so accc %s -o %t 2>&1 | grep 'warning: .*accc has a fault' | count 1
// RUN: %t | grep -x 1498
// RUN: %one-core env LD_PRELOAD=%t.so accc %s -o %t 2>&1 | FileCheck --check-prefix=BUILD %s
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
// RUN: rm %t && not env LD_PRELOAD=%t.so accc --acc-require-offload %s -o %t
// RUN: not test -e %t
#include <stdio.h>

int main(void) {
  static int a[500], b[500];
  // BUILD: [[#@LINE+2]]{{.*}}warning: {{.*}}stays on the host{{.*}}accc has a fault
  // CHECK: host run {{.*}} line=[[#@LINE+1]]
#pragma acc region
  for (int i = 0; i < 500; i++)
    a[i] = 3 * i;
  // BUILD-NOT: fault
  // CHECK: launch kernel {{.*}} line=[[#@LINE+2]]
#pragma acc region
  for (int i = 0; i < 500; i++)
    b[i] = a[i] + 1;
  // CHECK: 1498
  printf("%d\n", b[499]);
}
