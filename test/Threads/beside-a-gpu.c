// What would not repay a GPU runs on the threads, unless the program could tell.
// RUN: accc -O2 %s -o %t
// RUN: %simulated SIMULATED_GPU=1 ACC_NOTIFY=1 ACC_NUM_CORES=2 %t 2>&1 | FileCheck %s
#include <stdio.h>

#define N 50000
static int a[N], b[N];

int main(void) {
  // CHECK: threads run {{.*}} line=[[#@LINE+1]] {{.*}} cause=the work would not repay
#pragma acc parallel loop copyin(b) copy(a)
  for (int i = 0; i < N; i++)
    a[i] = b[i] + i;

  // The clause keeps the writes to b from the host.
  // CHECK: launch kernel {{.*}} line=[[#@LINE+2]] device=0
#pragma acc parallel loop copyin(b) copy(a)
  for (int i = 0; i < N; i++)
    a[i] += b[i] = 7;

  // CHECK: threads run {{.*}} line=[[#@LINE+1]] {{.*}} cause=the work would not repay
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[i] += 2 * i;

#pragma acc data copy(a)
  {
    // CHECK: launch kernel {{.*}} line=[[#@LINE+2]] device=0
#pragma acc kernels
    for (int i = 0; i < N; i++)
      a[i] *= 2;
    // Other data is resident, but not this.
    // CHECK: threads run {{.*}} line=[[#@LINE+1]]
#pragma acc kernels
    for (int i = 0; i < N; i++)
      b[i] += 3 * i;
  }
  // CHECK: 74 30
  printf("%d %d\n", a[10], b[10]);
}
