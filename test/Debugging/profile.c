// RUN: accc -O1 %s -o %t && export ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_RESIDENCY=off
// RUN: env ACCC_PROFILE=1 %t 2>&1 | FileCheck %s
// RUN: env PGI_ACC_TIME=1 %t 2>&1 | FileCheck %s
// RUN: env NV_ACC_TIME=1 %t 2>&1 | FileCheck %s
// RUN: env ACCC_PROFILE=%t.json %t && python3 %S/Inputs/kernels.py %t.json | FileCheck %s --check-prefix=TRACE

// Following the advice ends it.
// RUN: accc -O1 -DADVISED %s -o %t.advised
// RUN: env ACCC_PROFILE=1 %t.advised 2>&1 | FileCheck %s --check-prefix=ADVISED --implicit-check-not=unchanged
// ADVISED: upload 'x': 1 time
#include <stdio.h>

enum { N = 1000, M = 40 };
static double x[N], y[N];
static float a[M][M], b[M][M], c[M][M];

// CHECK: start-up: {{.*}} ms
// CHECK: build: {{.*}} ms
// CHECK: profile.c, main:
int main(void) {
  x[1] = 1;
#ifdef ADVISED
#pragma acc data copyin(x[0:1000]) copy(y[0:1000])
#endif
  for (int step = 0; step < 5; step++) {
#pragma acc region
    for (int i = 0; i < N; i++)
      y[i] += 3 * x[i];
    // CHECK: [[#AXPY:@LINE-3]], region: 5 times
    // CHECK-NEXT: upload 'x': 5 times, {{.*}} ms, 40000 bytes, {{.*}} GB/s
    // CHECK-NEXT: upload 'y': 5 times
    // CHECK-NEXT: download 'y': 5 times, {{.*}} ms, 40000 bytes
    // CHECK-NEXT: [[@LINE-6]], kernel: 5 launches, {{.*}} ms, {{.*}} GB/s, {{.*}} GFLOP/s
    // TRACE: line [[@LINE-7]]: 10000 flops, 120000 bytes
  }
#pragma acc region
  for (int i = 0; i < M; i++)
    for (int j = 0; j < M; j++)
      for (int k = 0; k < M; k++)
        c[i][j] += a[i][k] * b[k][j];
  // TRACE: : 128000 flops, 25600 bytes
#pragma acc region
  for (int i = 0; i < 2; i++)
    printf("%g\n", y[i]);
  // CHECK: [[@LINE-3]], host run: 1 time, {{.*}} because {{.*}}printf
}
// CHECK: advice: {{.*}}:[[#AXPY]]: 'x' went to the device unchanged 4 times (32000 bytes)
// CHECK: advice: {{.*}}:[[#AXPY]]: put `#pragma acc data copyin(x[0:1000]) copy(y[0:1000])`
// CHECK: The host takes {{.*}} times at most
