// Light loops move to a GPU together, unless the host keeps taking their data.
// RUN: accc -O1 %s -o %t
// DEFINE: %{run} = %simulated SIMULATED_GPU=1 ACC_NUM_CORES=1 ACC_NOTIFY=1 %t
// RUN: %{run} probe > %t.log 2>&1
// RUN: head -n 2 %t.log | FileCheck %s --check-prefix FIRST
// FIRST: threads run {{.*}} cause=the work so far would not repay
// RUN: tail -n 10 %t.log | FileCheck %s --check-prefix LAST --implicit-check-not=threads --implicit-check-not='host run'
// LAST: launch kernel {{.*}} function=smooth {{.*}} device=0
// LAST: launch kernel {{.*}} function=wall {{.*}} device=0
// LAST: launch kernel {{.*}} function=scale {{.*}} device=0
// RUN: %{run} rewrite > %t.log 2>&1
// RUN: grep -q 'cause=the host keeps taking its data back' %t.log
// RUN: test `grep -c 'function=smooth .* device=0' %t.log` -lt 20
#include <openacc.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, N = SIDE * SIDE };

static void smooth(float *to, const float *from) {
#pragma acc region
  for (int i = 1; i < N - 1; i++)
    to[i] = (from[i - 1] + from[i + 1]) * 0.25f;
}

// By itself, it is too small for any device.
static void wall(float *x) {
#pragma acc region
  for (int i = 0; i < SIDE; i++)
    x[i * SIDE] = 1;
}

static void scale(float *to, const float *from) {
#pragma acc region
  for (int i = 0; i < N; i++)
    to[i] = from[i] * 0.5f + 1;
}

int main(int argc, char **argv) {
  float *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), heard = 0;
  int rewrites = !strcmp(argv[1], "rewrite");
  acc_init(acc_device_gpu);
  for (int step = 0; step < (rewrites ? 400 : 250); step++) {
    smooth(b, a), wall(b), scale(a, b);
    heard += a[N / 2];
    for (int i = 0; rewrites && i < N; i++)
      a[i] = b[i] = i + step;
  }
  return heard < 0;
}
