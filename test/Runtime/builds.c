// Only the kernels that run are built, and none with a warm cache.
// RUN: rm -rf %t.emit %t.cache && accc -O1 %s --acc-emit=%t.emit -o %t
// RUN: cat %t.emit/*.gpu.cl | grep -c "^__kernel" > %t.counts
// DEFINE: %{run} = env ACCC_CACHE_DIR=%t.cache ACCC_OFFLOAD=always \
// DEFINE:   ACCC_SCHEDULE=gpu %t
// RUN: %{run} | FileCheck %s
// RUN: cat %t.cache/accc-program-* | grep -ac "^__kernel" >> %t.counts
// RUN: FileCheck %s --check-prefix=COUNTS < %t.counts
// RUN: ls -i %t.cache > %t.entries
// RUN: %{run} | FileCheck %s
// RUN: ls -i %t.cache | diff - %t.entries
//
// Each region has several kernels, and one of them all is built.
// COUNTS:      {{^([4-9]|[1-9][0-9])$}}
// COUNTS-NEXT: {{^1$}}
#include <stdio.h>

static void scale(float *to, const float *from, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    to[i] = 2 * from[i];
}

static void shift(float *to, const float *from, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    to[i] = 2 + from[i];
}

int main(int argc, char **argv) {
  static float a[1000], b[1000] = {[999] = 3};
  (argc > 1 ? shift : scale)(a, b, 1000);
  // CHECK: 6.0
  printf("%.1f\n", a[999]);
}
