// Atomics change places only where the order cannot be seen.
// RUN: %simulated %compare --anywhere %s | FileCheck %s
#include <stdio.h>

#define N 3000
static unsigned x[N], y[N], bins[8];

static void show(void) {
  unsigned hash = 0;
  for (int i = 0; i < N; i++) hash = hash * 31 + x[i] + 7 * y[i] + bins[i % 8];
  printf("%u\n", hash);
  for (int i = 0; i < N; i++) x[i] = i * 37 % 101, y[i] = 0, bins[i % 8] = i;
}

// CHECK-LABEL: alike:
// CHECK-NOT: prevents
// CHECK: Accelerator kernel generated
static void alike(int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    bins[x[i] % 8] += x[i];
#pragma acc atomic
    bins[i % 8]--;
#pragma acc atomic write
    y[x[i]] = 1;
  }
}

// CHECK-LABEL: unlike:
// CHECK: of 'bins' prevents parallelization
static void unlike(int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    bins[i % 8] += x[i];
#pragma acc atomic
    bins[i % 8] *= 3;
  }
}

// CHECK-LABEL: tickets:
// CHECK: of 'bins[0]' prevents parallelization
static void tickets(int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
#pragma acc atomic capture
    y[i] = bins[0]++;
  }
}

// CHECK-LABEL: adjacent:
// CHECK-COUNT-2: Accelerator kernel generated
static void adjacent(int n) {
#pragma acc kernels
  {
    for (int i = 0; i < n; i++) {
#pragma acc atomic
      bins[i % 8] += x[i];
    }
    for (int i = 0; i < n; i++) {
#pragma acc atomic read
      y[i] = bins[i % 8];
    }
  }
}

// CHECK-LABEL: steps:
// CHECK: Accelerator kernel generated
static void steps(int n) {
#pragma acc kernels
  for (int t = 0; t < 3; t++) {
#pragma acc loop independent
    for (int i = 0; i < n; i++) {
#pragma acc atomic
      bins[i % 8] += x[i];
    }
#pragma acc loop independent
    for (int i = 0; i < n; i++) {
#pragma acc atomic
      bins[i % 8] ^= x[i] + t;
    }
  }
}

static void running_total(int n) {
#pragma acc kernels
  for (int i = 1; i < n; i++) {
    unsigned before;
#pragma acc atomic read
    before = y[i - 1];
    y[i] = before + x[i];
  }
}

// CHECK-LABEL: product:
// CHECK: of 'gain' prevents parallelization
static void product(int n) {
  static float gain[2] = {1, 1};
#pragma acc kernels
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    gain[x[i] / 101] *= i % 2 ? 0x1p-100f : 0x1p100f;
  }
  y[0] = gain[0];
}

int main(void) {
  void (*cases[])(int) = {alike, unlike, tickets, adjacent, steps, running_total, product};
  show();
  for (int i = 0; i < 7; i++) cases[i](N), show();
}
