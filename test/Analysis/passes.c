// A pass over the subscripts counts against a device, unless it ends early.
// RUN: accc -O1 %s -o %t
// RUN: %simulated ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --implicit-check-not='launch kernel{{.*}}function=plain'
// CHECK: host run {{.*}}function=plain {{.*}}would not repay the pass over the subscripts
// CHECK: launch kernel {{.*}}function=masked
// CHECK: 819200 819200
#include <openacc.h>
#include <stdio.h>

enum { N = 1 << 20, ROUNDS = 100 };
static int in[N], counts[256];

static void plain(int *bins, const int *in, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) bins[in[i]]++;
}

static void masked(int *bins, const int *in, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) bins[in[i] & 255]++;
}

int main(void) {
  acc_init(acc_device_default);
  for (int i = 0; i < N; i++) in[i] = i * 7 % 256;
  for (int round = 0; round < ROUNDS; round++) plain(counts, in, N);
  for (int round = 0; round < ROUNDS; round++) masked(counts, in, N);
  printf("%d %d\n", counts[0], counts[255]);
}
